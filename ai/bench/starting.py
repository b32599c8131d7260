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
from ai.training.run_folder import create_run
from ai.training.status import Status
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
# Presses T on Home, then Enter after a pause, and prints the seconds from that to the first turn of step 0's game.
_TRAIN = f"""
import sys, time
sys.path.insert(0, {str(ROOT)!r})
import main, pygame
from game.ui import window
frame = window.Window.frame
times = {{}}
def press(key, scancode, text):
    pygame.event.post(pygame.Event(pygame.KEYDOWN, key=key, scancode=scancode, unicode=text, mod=0))
    pygame.event.post(pygame.Event(pygame.KEYUP, key=key, scancode=scancode, unicode=text, mod=0))
def frame_then_act(self, seconds):
    frame(self, seconds)
    where, now = type(self.top).__name__, time.perf_counter()
    if where == "Home" and self.top.loaded and "t" not in times:
        times["t"] = now
        press(pygame.K_t, pygame.KSCAN_T, "t")
    elif where == "Train" and now >= times.setdefault("shown", now) + float(sys.argv[1]) and "enter" not in times:
        times["enter"] = now
        press(pygame.K_RETURN, pygame.KSCAN_RETURN, "")
    elif where == "Watch" and (game := self.top.viewing.playback) and game.snapshot.steps == 0 and game.match.turn:
        print(now - times["enter"])
        self.top.run.ask("stop")
        while self.top.run.is_locked():
            time.sleep(0.1)
        self.stop()
    elif now > times.get("enter", now) + 120:
        sys.exit("No untrained network played.")
window.Window.frame = frame_then_act
main.main([])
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


def _enter_to_playing(pause: float) -> float:
    """The median of three, so that a first run which compiles does not count."""
    command = [sys.executable, "-c", _TRAIN, str(pause)]
    runs = [subprocess.run(command, check=True, capture_output=True) for _ in range(3)]
    return statistics.median(float(run.stdout.split()[-1]) for run in runs)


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
    yield Timing("from T and Enter at once to an untrained network playing", _enter_to_playing(0), "s", at_most=3)
    yield Timing("the same from Enter, after 3 s on the Train screen", _enter_to_playing(3), "s", at_most=3)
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
