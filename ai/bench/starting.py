"""How long commands take and how soon Home appears, each in a fresh process."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import filelock

from ai.bench import Timing
from ai.learners.ppo.config import PPO
from ai.training.plan import Plan
from ai.training.run_folder import create_run
from ai.training.status import Status
from game.snake.settings import Snake
from game.storage.folders import ROOT

MAIN = str(ROOT / "main.py")


def screen_or_dummy() -> None:
    """Where there is no display, frames are drawn but not shown."""
    if sys.platform == "linux" and not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        os.environ.setdefault("SDL_VIDEODRIVER", "dummy")


def _calling(function: str, *arguments: str) -> list[str]:
    """Python's arguments for one of `first_moments`' functions."""
    code = f"import sys; sys.path.insert(0, {str(ROOT)!a}); from ai.bench.first_moments import {function}"
    return ["-c", f"{code}; {function}(*sys.argv[1:])", *arguments]


def seconds_to_run(*words: str, times: int = 5, **variables: str) -> float:
    taken = []
    for _ in range(times):
        start = time.perf_counter()
        subprocess.run([sys.executable, *words], check=True, capture_output=True, env=os.environ | variables)
        taken.append(time.perf_counter() - start)
    return statistics.median(taken)


def _enter_to_playing(pause: float) -> float:
    """The median of three, so that a first run which compiles does not count."""
    command = [sys.executable, *_calling("until_learner_plays", str(pause))]
    runs = [subprocess.run(command, check=True, capture_output=True) for _ in range(3)]
    return statistics.median(float(run.stdout.split()[-1]) for run in runs)


def _very_first_start(name: str, screen: str, key: str, *words: str) -> Timing:
    """With nothing compiled. It waits for any compiling in the background, which would slow what follows."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as empty:
        seconds = seconds_to_run(*_calling("until_screen", screen, key, *words), times=1, FUSEFANG_CACHE=empty)
        for lock in Path(empty).rglob("*.lock"):
            with filelock.FileLock(lock):
                pass
    return Timing(f"the very first start, {name}", seconds, "s", at_most=15)


def make_runs(count: int) -> None:
    for number in range(count):
        create_run(Plan.of(Snake(), PPO()), f"run-{number}").write_status(Status("finished", curve=[1.0] * 40))


def start() -> Iterator[Timing]:
    screen_or_dummy()
    yield Timing("fusefang --help", seconds_to_run(MAIN, "--help"), "s", at_most=0.3)
    yield Timing("Home appears", seconds_to_run(*_calling("until_screen", "Home", "")), "s", at_most=1)
    to_a_game = ("Play", "", "play", "bomberman")
    yield Timing("from the command to a game", seconds_to_run(*_calling("until_screen", *to_a_game), times=3), "s")
    yield _very_first_start("to that game", *to_a_game)
    yield _very_first_start("to a match by B", "LadderMatch", "b")
    yield _very_first_start("to a match by S", "LadderMatch", "s")
    yield Timing("from T and Enter at once to an untrained network playing", _enter_to_playing(0), "s", at_most=3)
    yield Timing("the same from Enter, after 3 s on the Train screen", _enter_to_playing(3), "s", at_most=3)
    make_runs(500)
    yield Timing("fusefang runs, with 500 runs", seconds_to_run(MAIN, "runs"), "s", at_most=0.3)


def commands() -> Iterator[Timing]:
    """From start to end, with the kernels compiled."""
    for line in (
        "eval bomberman --player champion",
        "eval bomberman --rules arcade --player champion",
        "eval snake --player champion",
        "eval snake --rules duel --size 24x16 --maze dense --player champion --games 100",
        "eval snake --size 64x48 --player champion --games 1",
        "train snake --size 64x48 --steps 100000 --tests 1 --test-games 1",
        "tournament bomberman --players champion hard paper scripted",
    ):
        yield Timing(f"fusefang {line}", seconds_to_run(MAIN, *line.split(), times=3), "s")
