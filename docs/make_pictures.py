"""Makes the manual's pictures from the real window: `.venv/bin/python docs/make_pictures.py [film|play|viewer]`."""

import os
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

scratch = tempfile.TemporaryDirectory()
os.environ.update(FUSEFANG_SAVES=scratch.name, SDL_VIDEODRIVER="dummy", OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")

import pygame

from ai.learners.ppo.config import PPO
from ai.training.launcher import train
from ai.training.plan import Plan
from ai.training.run_folder import Run, create_run
from ai.viewer.compare import Compare
from ai.viewer.examples import example_runs
from ai.viewer.services import TrainingServices
from ai.viewer.train import Train
from ai.viewer.watch import Watch
from game.bomberman.settings import Bomberman
from game.core.kernel import Array
from game.core.settings import Settings
from game.core.view import PLAYING
from game.snake.settings import Snake
from game.ui.board.video import write_frames
from game.ui.launch import prepare_window
from game.ui.screens.play import Play, quick_game

FOLDER = Path(__file__).parent / "pictures"
SIZE = (1120, 700)
FILM_SIZE = (960, 600)
FILM_RATE = 10  # frames a second
FILM_SPEED = 2  # times life
CHOOSING_SECONDS = 5  # on the Train screen, in which the trainer loads
window = prepare_window(TrainingServices)
window.native.size = SIZE
window.preferences.toured = True


def let_pass(seconds: float) -> None:
    for _ in range(round(seconds * 30)):
        window.frame(1 / 30)
        time.sleep(0.003)


def photograph(name: str) -> None:
    window.draw()
    pygame.image.save(window.native.get_surface(), FOLDER / f"{name}.png")


def open_run(run: Run) -> Watch:
    window.push(watch := Watch(window, run))
    while watch.viewing.playback is None:
        window.frame(0)
        time.sleep(0.02)
    return watch


def trained(settings: Settings, name: str, steps: int) -> Run:
    run = create_run(Plan.of(settings, PPO.for_game(settings, {"steps": steps})), name)
    train(run)
    return run


def first_minute() -> Iterator[pygame.Surface]:
    """Of a default Snake run, from the moment of Enter. It trains in real time, so the processor sets the pace."""
    window.push(Train(window, Snake(), stand_by=True))
    start = time.monotonic()
    while time.monotonic() < start + CHOOSING_SECONDS:
        let_pass(1 / 30)
    pygame.event.post(pygame.Event(pygame.KEYDOWN, key=pygame.K_RETURN, scancode=0, unicode="", mod=0))
    while not (isinstance(watch := window.top, Watch) and watch.viewing.playback):
        window.frame(0)
        time.sleep(0.02)
    start = time.monotonic()
    for frame in range(1, 60 * FILM_RATE // FILM_SPEED + 1):
        let_pass(FILM_SPEED / FILM_RATE)
        time.sleep(max(start + frame * FILM_SPEED / FILM_RATE - time.monotonic(), 0))
        yield window.native.get_surface()
    watch.run.ask("stop")
    while watch.run.is_locked():
        time.sleep(0.1)


def film() -> None:
    window.native.size = FILM_SIZE
    write_frames(FOLDER / "learning.gif", first_minute(), FILM_SIZE, FILM_RATE)
    window.native.size = SIZE


def play_until(screen: Play, is_striking: Callable[[Array], object]) -> None:
    window.push(screen)
    while not is_striking(screen.session.match.batch.states):
        if screen.session.match.over:
            screen.next_game(afresh=True)
        screen.update(1 / 30)


def play() -> None:
    bombers = quick_game(window, Bomberman, names=["champion", "hard", "medium", "easy"], seed=4)
    play_until(bombers, lambda states: states["turn"] > 70 and states["alive"].all() and (states["fire"] > 0).sum() > 8)
    let_pass(0.1)
    photograph("arcade")
    snakes = quick_game(window, Snake, names=["champion", "hard", "medium"], seed=2)
    play_until(snakes, lambda states: states["floods"] and (states["ending"][0, :3] == PLAYING).all())
    let_pass(2)
    photograph("duel")
    racers = quick_game(window, Snake, {"rules": "solo"}, ["hard", "champion"], seed=2)
    play_until(racers, lambda states: states["turn"].max() >= 350)
    photograph("race")


def viewer() -> None:
    watch = open_run(run := trained(Bomberman(), "bomberman", 2_500_000))
    let_pass(20)
    while not 12 < watch.viewing.playback.match.turn < 40:
        let_pass(0.1)
    photograph("viewer")
    watch.view = watch.wall
    watch.wall.by_age = True
    let_pass(11)
    photograph("viewer-wall")
    watch.show.jump_to_now()
    watch.view = watch.network
    let_pass(3)
    photograph("viewer-network")
    thesis, paper = example_runs()
    watch = open_run(paper)
    watch.show.jump_to_now()
    watch.view = watch.details
    watch.viewing.overlay.choose("arrows")
    while (playback := watch.viewing.playback).over or playback.match.score(0) < 4:
        let_pass(1 / 30)
    watch.viewing.transport.paused = True
    let_pass(0.5)
    photograph("viewer-snake")
    window.push(Compare(window, [run, thesis]))
    let_pass(5)
    photograph("compare")


for name in sys.argv[1:] or ("film", "play", "viewer"):
    {"film": film, "play": play, "viewer": viewer}[name]()
window.close()
