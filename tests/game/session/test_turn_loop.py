from concurrent.futures import Future

import numpy as np
import pytest

from game.bomberman.settings import Bomberman
from game.core.players import Script
from game.session.pace import PACES, TURN_BY_TURN
from game.session.session import Seat, Session, casual_session
from game.session.turn_loop import HURRY, Hooks, TurnLoop
from game.snake.settings import Snake

THESIS = Bomberman()
IDLE = Seat("wait", Script(THESIS, "wait"))


class Game:
    """A turn loop with no window. Background work waits until the test does it."""

    def __init__(self, settings, seats, pace="normal"):
        self.counts = []
        self.endings = []
        self.complaints = []
        self.jobs = []
        self.session = Session(casual_session(settings, seats, pace=pace, seed=1))
        hooks = Hooks(
            play_turn=lambda actions: self.session.match.play(actions),
            counted_down=self.counts.append,
            game_ended=lambda: self.endings.append(self.turn),
            bot_complained=self.complaints.append,
        )
        self.loop = TurnLoop(self.session, hooks, self._put_off)

    def _put_off(self, work):
        self.jobs.append((work, Future()))
        return self.jobs[-1][1]

    @property
    def turn(self):
        return self.session.match.turn

    def wait(self, seconds):
        for _ in range(round(seconds * 60)):
            self.loop.update(1 / 60)

    def turns_in(self, seconds):
        before = self.turn
        self.wait(seconds)
        return self.turn - before

    def tap(self, player, control):
        self.loop.steering[player].press(control, self.loop.now)
        self.loop.steering[player].release(control)


@pytest.mark.parametrize("pace", ["slow", "normal", "fast"])
def test_after_the_countdown_turns_come_at_the_chosen_pace(pace):
    game = Game(THESIS, [Seat("Ana"), IDLE, IDLE, IDLE], pace)
    assert game.turns_in(1.75) == 0
    assert game.turns_in(10) == pytest.approx(10 * THESIS.pace * PACES[pace], abs=1)
    assert game.counts == [2, 1, 0]
    game.loop.resume()
    assert game.turns_in(1.1) == 0


def test_turn_by_turn_waits_for_everyone_and_says_whose_order_is_missing():
    game = Game(THESIS, [Seat("Ana"), IDLE, Seat("Bo"), IDLE], TURN_BY_TURN)
    game.tap(0, "wait")
    assert (game.turns_in(2), game.loop.missing_orders()) == (0, [2])
    game.tap(2, "wait")
    assert (game.turns_in(2), game.loop.missing_orders()) == (1, [0, 2])


def test_a_snake_waits_for_its_first_direction_only():
    game = Game(Snake(maze="none"), [Seat("Ana")])
    assert game.turns_in(3) == 0
    game.tap(0, "right")
    game.wait(10)
    assert game.session.match.outcome(0).ending == "wall"
    assert game.endings == [game.turn]
    assert game.loop.result_is_due
    game.loop.next_game()
    assert (game.turn, game.loop.count, game.loop.result_is_due) == (0, 3, False)


def test_bots_hurry_once_the_person_is_out_and_can_be_skipped():
    game = Game(THESIS, [Seat("Ana"), IDLE, IDLE, IDLE])
    game.tap(0, "bomb")
    game.wait(5)
    assert (game.loop.people_playing, len(game.endings)) == ([], 1)
    assert game.turns_in(4) == pytest.approx(4 * THESIS.pace * HURRY, abs=1)
    game.loop.skip_to_end()
    game.wait(5)
    assert game.endings[1:] == [game.turn]
    assert sum(game.session.wins) == len(game.session.match.winners())


class Outside:
    complaint = "it was slow"
    missed_turns = 1

    def close(self):
        pass

    def act(self, view):
        return np.array([THESIS.actions.index("bomb")])


def test_a_turn_waits_for_an_external_bot_and_passes_on_its_complaint():
    game = Game(THESIS, [Seat("Ana"), Seat("mine.py", Outside()), IDLE, IDLE])
    assert game.turns_in(4) == 0
    work, answer = game.jobs.pop()
    answer.set_result(work())
    assert game.turns_in(4) == 1
    assert THESIS.actions[game.session.match.record[1]] == "bomb"
    assert game.complaints == ["it was slow"]
