"""Each of the keyboard, the mouse and a gamepad is enough by itself."""

import itertools

import pygame
import pytest

from ai.bench.starting import make_runs
from game.bomberman.settings import Bomberman
from game.scores.store import Scores
from game.snake.settings import Snake
from game.ui.input.screen_keyboard import PLAIN
from game.ui.toolkit.focus import DIRECTIONS

from driver import key_event
from fixtures import WAYS, go_to


def focusable(person):
    return [spot for spot in person.window.ui.spots if spot.focusable]


def routes(person):
    """The presses of the cross that lead from the focus to each spot, without changing any setting on the way."""
    focus = person.screen.focus
    ui = person.window.ui
    found = {focus.name: []}
    start = focus.name
    for name in (queue := [start]):
        for way in ("up", "down") if ui.named(name).adjust else DIRECTIONS:
            focus.name = name
            firsts = [scroll.first for scroll in ui.scrolls]
            ui.move(way)
            for scroll, first in zip(ui.scrolls, firsts, strict=True):
                scroll.first = first
            if focus.name not in found:
                found[focus.name] = [*found[name], f"DPAD_{way.upper()}"]
                queue.append(focus.name)
    focus.name = start
    return found


def choose(person, name):
    person.pad(*routes(person)[name], "A")


def check_that_the_cross_reaches_every_control(person, screen):
    names = {spot.name for spot in focusable(person)}
    for name in names:
        person.screen.focus.name = name
        assert names == set(routes(person)), f"{screen}, from {name}"


def check_that_the_controls_lie_in_the_window_and_apart(person, screen, size):
    person.window.native.size = size
    person.window.draw()
    canvas = person.window.ui.canvas
    assert canvas.surface.size == size
    for spot in person.window.ui.spots:
        assert canvas.surface.get_rect().contains(canvas.rect(spot.box)), f"{screen} at {size}: {spot.name}"
    for one, other in itertools.combinations(focusable(person), 2):
        assert not canvas.rect(one.box).colliderect(canvas.rect(other.box)), f"{screen} at {size}: {one.name}"


def check_that_the_mouse_reaches_every_command(person, screen):
    shown = [spot.key for spot in person.window.ui.spots if spot.key]
    assert len(shown) == len(set(shown)), f"{screen} shows a command twice"
    if hidden := {command.key for command in person.screen.commands()} - set(shown):
        person.click("key F1")
        assert hidden <= {spot.key for spot in person.window.ui.spots}, screen


def test_every_screen_fits_any_window_and_each_device_alone_reaches_all_of_it(furnished, person):
    for screen in WAYS:
        go_to(person, screen)
        for size in ((3840, 2160), (1000, 1400), (1920, 1080), (960, 600)):
            check_that_the_controls_lie_in_the_window_and_apart(person, screen, size)
        check_that_the_cross_reaches_every_control(person, screen)
        check_that_the_mouse_reaches_every_command(person, screen)


def letter(character):
    return next(f"letter {row} {keys.index(character)}" for row, keys in enumerate(PLAIN) if character in keys)


def test_a_gamepad_alone_records_a_game_under_a_new_name(person):
    choose(person, "Baselines")
    choose(person, "Record a set")
    choose(person, "Name")
    for name in ("Capital", letter("z"), letter("o"), letter("x")):
        choose(person, name)
    person.pad("X")
    choose(person, "Accents")
    choose(person, "letter 1 3")
    person.pad("START")
    choose(person, "Begin")
    choose(person, "start")
    assert [spot.name for spot in person.window.ui.spots] == ["key Start", "key Y"]
    person.until(lambda: person.screen.countdown <= 0)
    person.pad("A")
    person.finish_game()
    (game,) = Scores().recent(5)
    assert (game.person.name, game.ending) == ("Zoë", "own bomb")


def test_the_mouse_alone_fills_in_a_text_field_and_cancelling_keeps_the_old_text(person):
    person.click("Settings")
    for way_out, name in (("key Esc", "Player"), ("Done", "bo")):
        for spot in ("Your name", "spell Your name", letter("b"), letter("o"), way_out):
            person.click(spot)
        assert person.window.preferences.name == name


def start(person, kind, names, **asked):
    play = person.start_game(kind, names, **asked)
    return play.stage.grids[0], play.session.match


def test_the_mouse_leads_a_player_to_a_tile_and_bombs_there(person):
    grid, match = start(person, Bomberman, ["human", "wait"])
    person.mouse(grid.centre(2, 0), pygame.MOUSEBUTTONDOWN)
    person.wait(1.5)
    assert (match.batch.x[0, 0], match.batch.y[0, 0]) == (2, 0)
    person.mouse(grid.centre(2, 0), pygame.MOUSEBUTTONUP)
    person.mouse(grid.centre(2, 0), button=pygame.BUTTON_RIGHT)
    person.mouse(grid.centre(0, 0))
    person.wait(1)
    assert match.batch.states["fuse"][0, 0, 2] > 0
    assert match.batch.x[0, 0] == 1  # a click is one step
    person.mouse(grid.centre(0, 2), pygame.MOUSEBUTTONDOWN)
    person.wait(0.7)
    assert (match.batch.x[0, 0], match.batch.y[0, 0]) == (0, 2)  # round the pillar


def test_a_snake_turns_round_to_a_pointer_behind_it_without_dying(person):
    grid, match = start(person, Snake, ["human"], maze="none")
    person.mouse(grid.centre(3, 4), pygame.MOUSEBUTTONDOWN)
    person.until(lambda: (match.batch.x[0, 0], match.batch.y[0, 0]) == (3, 4) or match.over)
    assert not match.over
    assert match.turn == 14  # the shortest way from (13, 8)


@pytest.mark.parametrize("device", ["keyboard", "gamepad"])
def test_the_pointer_moves_without_a_mouse(furnished, person, device):
    go_to(person, "Watch")
    x, y = person.window.ui.canvas.box.centre
    if device == "keyboard":
        person.send(key_event(pygame.KEYDOWN, "left", mod=pygame.KMOD_LSHIFT), key_event(pygame.KEYUP, "left"))
    else:
        stick = {"instance_id": 0, "axis": pygame.CONTROLLER_AXIS_RIGHTX}
        person.send(*(pygame.Event(pygame.CONTROLLERAXISMOTION, value=value, **stick) for value in (-30_000, 0)))
    assert person.window.ui.pointer == (x - 5, y)
    assert person.screen.feed.moment is None  # the timeline, which has the focus, stays where it was


def test_a_long_list_is_crossed_by_holding_paging_or_dragging_and_the_focus_stays_in_it(person):
    make_runs(60)
    person.press("t")
    person.pad("DPAD_RIGHT")
    scroll = person.screen.focus.scrolls["runs"]
    person.send(pygame.Event(pygame.CONTROLLERBUTTONDOWN, instance_id=0, button=pygame.CONTROLLER_BUTTON_DPAD_DOWN))
    person.wait(1.5, each=1 / 60)
    person.pad("DPAD_DOWN")
    held = scroll.first
    assert 10 < held < 30
    person.wait(1)
    person.pad("RIGHTSHOULDER")
    assert scroll.first == held + scroll.shown
    assert person.window.ui.focused.name.startswith("run ")
    bar = person.window.ui.named("scroll runs").box
    person.mouse(bar.centre, pygame.MOUSEBUTTONDOWN)
    person.point_at(bar.at(0.5, 1.2))
    assert scroll.first == 60 - scroll.shown


def test_on_a_dense_display_a_click_lands_where_it_points(person):
    class Dense:
        """Two pixels to a point."""

        def __init__(self, native):
            self.native = native
            self.size = (native.size[0] // 2, native.size[1] // 2)

        def __getattr__(self, name):
            return getattr(self.native, name)

    person.window.native = Dense(person.window.native)
    x, y = person.window.ui.named("Settings").box.centre
    person.mouse((x / 2, y / 2))
    assert person.where == "SettingsScreen"
