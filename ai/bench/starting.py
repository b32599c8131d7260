"""How long commands take and how soon Home appears, each in a fresh process."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator

from ai.bench import Timing
from ai.learners.ppo.config import PPO
from ai.training.plan import Plan
from ai.training.run_folder import Status, create_run
from game.snake.settings import Snake
from game.storage.folders import ROOT

MAIN = str(ROOT / "main.py")
# Runs the real command, and leaves as soon as a screen of the given class has been drawn.
_UNTIL = f"""
import os, sys
sys.path.insert(0, {str(ROOT)!r})
import main
from game.ui import window
draw = window.Window.draw
def draw_then_leave(self):
    draw(self)
    if type(self.top).__name__ == sys.argv[1]:
        os._exit(0)
window.Window.draw = draw_then_leave
main.main(sys.argv[2:])
"""


def screen_or_dummy() -> None:
    """Where there is no display, frames are drawn but not shown."""
    if sys.platform == "linux" and not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        os.environ.setdefault("SDL_VIDEODRIVER", "dummy")


def _seconds(*words: str, times: int = 5, **variables: str) -> float:
    taken = []
    for _ in range(times):
        start = time.perf_counter()
        subprocess.run([sys.executable, *words], check=True, capture_output=True, env=os.environ | variables)
        taken.append(time.perf_counter() - start)
    return statistics.median(taken)


def make_runs(count: int) -> None:
    for number in range(count):
        create_run(Plan.of(Snake(), PPO()), f"run-{number}").write_status(Status("finished", curve=[1.0] * 40))


def start() -> Iterator[Timing]:
    screen_or_dummy()
    yield Timing("fusefang --help", _seconds(MAIN, "--help"), "s", at_most=0.3)
    yield Timing("Home appears", _seconds("-c", _UNTIL, "Home"), "s", at_most=1)
    yield Timing("from the command to a game", _seconds("-c", _UNTIL, "Play", "play", "bomberman", times=3), "s")
    with tempfile.TemporaryDirectory() as empty:
        first = _seconds("-c", _UNTIL, "Play", "play", "bomberman", times=1, FUSEFANG_CACHE=empty)
    yield Timing("the same on the very first start", first, "s", at_most=20)
    make_runs(500)
    yield Timing("fusefang runs, with 500 runs", _seconds(MAIN, "runs"), "s", at_most=0.3)


def commands() -> Iterator[Timing]:
    """From start to end, with the kernels compiled."""
    for line in (
        "eval bomberman --player champion",
        "eval bomberman --rules arcade --player champion",
        "eval snake --player champion",
        "eval snake --size 64x48 --player champion --games 1",
        "train snake --size 64x48 --steps 100000 --tests 1 --test-games 1",
        "tournament bomberman --players champion hard paper scripted",
    ):
        yield Timing(f"fusefang {line}", _seconds(MAIN, *line.split(), times=3), "s")
