"""The window on far more than the usual: games, runs, turns and pixels."""

import time
import uuid
from collections.abc import Iterator

import numpy as np

from ai.bench import Timing
from ai.bench.frames import SECONDS, bench_window, frame_time, show, showing
from ai.bench.starting import make_runs
from ai.viewer.train import Train
from game.bomberman.settings import Bomberman
from game.core.players import Script
from game.options.fields import Size
from game.scores.store import Scores, insert
from game.session.conditions import Conditions
from game.session.match import Match
from game.session.replay import Setup
from game.session.seating import seat_players
from game.session.session import casual_session
from game.snake.settings import Snake
from game.ui.screens.baselines import Baselines
from game.ui.screens.lobby import Lobby
from game.ui.screens.play import Play
from game.ui.screens.record import Record
from game.ui.screens.replay_screen import ReplayScreen
from game.ui.screens.replays import Replays
from game.ui.screens.settings_screen import SettingsScreen

PEOPLE = 10_000
GAMES_EACH = 10
TURNS = 100_000


def _fill_scores() -> None:
    """Made-up rows, in the benchmark's own scratch folder."""
    conditions = Conditions.measured(Bomberman(), "normal").key()
    random = np.random.default_rng(0)
    with Scores().writing() as db:
        for number in range(PEOPLE):
            person = str(uuid.uuid4())
            set_id = str(uuid.uuid4())
            shared = {"person": person, "terms": conditions, "started": 0.0}
            insert(db, "people", {"id": person, "name": f"row {number}", "local": 1})
            insert(db, "sets", shared | {"id": set_id, "level": "novice", "size": GAMES_EACH, "attempt": 1})
            for place, score in enumerate(random.integers(-400, 400, GAMES_EACH).tolist()):
                game = {"id": str(uuid.uuid4()), "kind": "set", "set_id": set_id, "number": place}
                result = {"seed": 0, "player": 0, "ending": "won", "score": score, "won": 1}
                insert(db, "games", shared | game | result)


def _long_match() -> Match:
    settings = Snake(Size(64, 48), "none")
    for seed in range(100):
        match = Match(Setup(settings, seed, ("scripted",)))
        players = [Script(settings, "scripted")]
        while match.turn < TURNS and not match.over:
            match.play(match.choices(players, {}))
        if not match.over:
            break
    return match


def large() -> Iterator[Timing]:
    _fill_scores()
    make_runs(500)
    replay = _long_match().replay()
    with bench_window() as window:
        start = time.perf_counter()
        window.push(Baselines(window))
        window.draw()
        yield Timing(f"Baselines opens on {PEOPLE * GAMES_EACH:,} games", time.perf_counter() - start, "s", at_most=0.5)
        window.pop()
        menus = []
        for menu in (Train, Lobby, Baselines, Replays, Record, SettingsScreen):
            with showing(window, menu(window)):
                menus.append(frame_time("the slowest menu, with those and 500 runs", show(window, 3, window.draw)))
        yield max(menus, key=lambda timing: timing.value)
        start = time.perf_counter()
        screen = ReplayScreen(window, replay)
        yield Timing(f"a replay of {len(replay.actions):,} turns at 64×48 opens", time.perf_counter() - start, "s")
        screen.seek(len(replay.actions) - 1000)
        screen.transport.paused = False
        with showing(window, screen):
            yield frame_time("its last turns", show(window, SECONDS))
        window.native.size = (3840, 2160)
        arcade = Bomberman(rules="arcade")
        seats = seat_players(window.services.registry, arcade, ["champion"] * 4, "")
        with showing(window, Play(window, casual_session(arcade, seats))):
            yield frame_time(f"{arcade} at 3840×2160", show(window, SECONDS))
