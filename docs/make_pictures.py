"""Makes the manual's pictures from the real window: `.venv/bin/python docs/make_pictures.py [film|play|viewer]`."""

import os
import sys
import tempfile
import time
from collections.abc import Iterator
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
from ai.viewer.watch import Watch
from game.bomberman.settings import Bomberman
from game.core.settings import Settings
from game.snake.settings import Snake
from game.ui.board.video import write_frames
from game.ui.launch import prepare_window
from game.ui.screens.play import quick_game

FOLDER = Path(__file__).parent / "pictures"
FILM_RATE = 10  # frames a second
window = prepare_window(TrainingServices)
window.native.size = (1120, 700)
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


def learning() -> Iterator[pygame.Surface]:
    """The story of a run, from its first weights to the end of its newest weights' game, at twice its speed."""
    watch = open_run(trained(Snake(), "snake", 1_500_000))
    while watch.show.is_hurried or not watch.viewing.playback.finished:
        if not watch.show.is_behind:
            watch.viewing.transport.speed = 16
        let_pass(2 / FILM_RATE)
        yield window.native.get_surface()


def film() -> None:
    write_frames(FOLDER / "learning.gif", learning(), window.native.size, FILM_RATE)


def play() -> None:
    window.push(screen := quick_game(window, Bomberman, names=["champion", "hard", "medium", "easy"], seed=4))
    let_pass(11)
    while (screen.session.match.batch.states["fire"] == 2).sum() < 6:
        let_pass(1 / 30)
    photograph("arcade")
    window.push(quick_game(window, Snake, names=["hard", "champion"], seed=2))
    let_pass(60)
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
    let_pass(1.5)
    photograph("viewer-snake")
    window.push(Compare(window, [run, thesis]))
    let_pass(5)
    photograph("compare")


for name in sys.argv[1:] or ("film", "play", "viewer"):
    {"film": film, "play": play, "viewer": viewer}[name]()
window.close()
