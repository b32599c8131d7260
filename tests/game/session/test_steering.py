from game.bomberman.settings import Bomberman
from game.session.steering import Steering
from game.snake.settings import Snake


def taps(steering, *controls):
    for control in controls:
        steering.press(control, 0)
        steering.release(control)


def turns(steering, count, heading, now=1.0):
    made = []
    for _ in range(count):
        order = steering.order(heading, now)
        steering.used(order)
        made.append(None if order is None else steering.settings.actions[order])
        heading = heading if order is None or not steering.settings.steers else order
    return made


RIGHT = Snake.actions.index("right")


def test_up_then_left_within_one_step_are_two_turns_on_two_steps():
    steering = Steering(Snake(), 0.17)
    taps(steering, "up", "left")
    assert turns(steering, 3, RIGHT) == ["up", "left", None]


def test_a_key_that_would_reverse_the_snake_is_ignored_even_when_held():
    steering = Steering(Snake(), 0.17)
    steering.press("left", 0)
    assert turns(steering, 2, RIGHT) == [None, None]


def test_a_needless_press_does_not_delay_the_turn_behind_it():
    steering = Steering(Snake(), 0.17)
    taps(steering, "right", "down")
    assert turns(steering, 1, RIGHT) == ["down"]


def test_a_tap_counts_once_and_a_held_key_repeats():
    steering = Steering(Bomberman(), 0.17)
    taps(steering, "down")
    assert turns(steering, 2, 0) == ["down", None]
    steering.press("left", 0)
    assert turns(steering, 2, 0, now=0.1) == ["left", None]
    assert turns(steering, 2, 0, now=0.2) == ["left", "left"]


def test_a_bomb_is_laid_once_and_the_walk_goes_on():
    steering = Steering(Bomberman(), 0.17)
    steering.press("right", 0)
    steering.press("bomb", 0)
    assert turns(steering, 3, 0) == ["right", "bomb", "right"]
