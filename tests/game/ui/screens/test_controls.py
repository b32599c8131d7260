"""Keys that go down and up at chosen frames, at 60 a second."""

import pygame
import pytest

from game.bomberman.settings import Bomberman
from game.bomberman.state import Tile
from game.core.players import Script
from game.session.conditions import Conditions
from game.session.session import Seat, casual_session, measured_session
from game.ui.screens.play import Play

from driver import key_event

FRAME = 1 / 60
ARCADE = Bomberman(rules="arcade", seats=2)
TURN = round(60 / ARCADE.pace)  # frames


class Keys:
    """A person on the classic arena with its crates taken away. Frames are not drawn, to be quick."""

    def __init__(self, person, spec=None):
        spec = spec or casual_session(ARCADE, [Seat("Ana"), Seat("wait", Script(ARCADE, "wait"))], seed=1)
        self.play = person.open(lambda window: Play(window, spec))
        self.restart()

    def restart(self):
        self.play.next_game(afresh=True)
        self.play.countdown = 0
        self.match = self.play.session.match
        self.state = self.match.batch.states[0]
        self.state["tile"][self.state["tile"] == Tile.CRATE] = Tile.FLOOR
        self.frames(1)

    def down(self, key):
        self.play.take(key_event(pygame.KEYDOWN, key, repeated=False))

    def up(self, key):
        self.play.take(key_event(pygame.KEYUP, key))

    def tap(self, key, frames=4):
        self.down(key)
        self.frames(frames)
        self.up(key)

    def frames(self, count):
        for _ in range(count):
            self.play.update(FRAME)

    def until_on(self, x, y):
        for _ in range(20 * TURN):
            if self.tile == (x, y):
                return
            self.frames(1)
        raise AssertionError(f"on {self.tile}, not {(x, y)}")

    @property
    def tile(self):
        return self.match.position(0)

    @property
    def drawn(self):
        return self.play.stage.scenes[0].poses[0][:2]


@pytest.fixture
def keys(person):
    return Keys(person)


def test_a_direction_held_before_the_opening_is_taken_there_and_the_player_runs_on_until_then(keys):
    for early in range(TURN - 1):
        keys.restart()
        for key in ("d", "d", "space"):
            keys.tap(key)
            keys.frames(TURN)
        assert keys.state["fuse"][0, 2]
        keys.down("a")
        keys.until_on(1, 0)
        keys.frames(early)
        keys.down("s")
        keys.frames(2 * TURN - early)
        assert keys.tile == (0, 1)
        keys.frames(TURN * (ARCADE.rule_set.rules.fuse + 1))
        assert keys.match.playing(0)


def test_an_early_tap_is_remembered_and_so_is_the_run_when_its_key_is_let_go(keys):
    keys.down("d")
    keys.until_on(1, 0)
    keys.tap("s", frames=2)
    keys.frames(2 * TURN)
    assert keys.tile == (2, 1)
    keys.restart()
    keys.down("d")
    keys.until_on(1, 0)
    keys.up("d")
    keys.down("s")
    keys.frames(3 * TURN)
    assert keys.tile == (2, 2)


def test_a_player_who_stands_at_a_pillar_does_not_slide_off(keys):
    keys.tap("d")
    keys.frames(3 * TURN)
    keys.tap("s", frames=3 * TURN)
    assert keys.tile == (1, 0)


def test_a_bomb_in_mid_stride_lands_on_the_tile_where_the_player_is_drawn(keys):
    for start in range(0, TURN, 3):
        for frames in range(3, 3 * TURN):
            keys.restart()
            keys.frames(start)
            keys.down("d")
            keys.frames(frames)
            drawn_x, _ = keys.drawn
            keys.tap("space", frames=TURN + 1)
            assert keys.state["fuse"][0].nonzero()[0].tolist() == [round(drawn_x)], (start, frames, drawn_x)


def test_a_standing_player_visibly_starts_within_two_frames_and_never_jumps_or_stalls(keys):
    for start in range(TURN):
        keys.restart()
        keys.frames(start)
        keys.down("d")
        path = [0]
        for _ in range(5 * TURN):
            keys.frames(1)
            path.append(keys.drawn[0])
        assert path[2] >= 0.1
        steps = [path[frame + 1] - path[frame] for frame in range(TURN, len(path) - 1)]
        assert 0.5 / TURN <= min(steps) <= max(steps) <= 2.01 / TURN


def test_a_tap_is_one_tile_wherever_in_a_turn_it_falls(keys):
    for start in range(TURN):
        for frames in (0, 3, TURN - 1):
            keys.restart()
            keys.frames(start)
            keys.tap("d", frames)
            keys.frames(3 * TURN)
            assert keys.tile == keys.drawn == (1, 0)


def test_hammering_the_bomb_key_with_no_bomb_left_does_not_slow_the_run(keys):
    for _ in range(keys.state["stock"][0]):
        keys.tap("space", TURN)
        keys.tap("s", TURN - 1)
        keys.frames(1)
    _, y = keys.tile
    keys.down("s")
    for _ in range(4):
        keys.tap("space", TURN)
    assert keys.tile == (0, y + 4)


def test_a_baseline_under_first_version_rules_keeps_the_controls_that_it_was_recorded_with(person):
    old = Bomberman(rules="arcade", rules_version=1, seats=2)
    keys = Keys(person, measured_session("Ana", Conditions.measured(old, "normal"), "practice"))
    keys.down("d")
    keys.until_on(1, 0)
    keys.down("s")
    keys.frames(4 * TURN)
    assert (keys.tile, keys.play.stage.scenes[0].poses) == ((1, 0), {})
