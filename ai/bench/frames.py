"""Frame times of the real window at 1920×1080 while a run trains, and what watching costs that run."""

import contextlib
import gc
import time
from collections.abc import Callable, Iterator

import numpy as np

from ai.bench import Timing
from ai.bench.starting import screen_or_dummy
from ai.learners.ppo.config import PPO
from ai.learners.qlearning.config import QLearning
from ai.training.launcher import launch
from ai.training.plan import Plan
from ai.training.run_folder import Run, create_run
from ai.training.status import ALIVE
from ai.viewer.compare import Compare
from ai.viewer.services import TrainingServices
from ai.viewer.views.wall_view import SIZES as WALL_SIZES
from ai.viewer.watch import Watch
from game.bomberman.settings import Bomberman
from game.options.errors import UserError
from game.options.fields import Size
from game.session.seating import seat_players
from game.session.session import casual_session
from game.snake.settings import Snake
from game.ui.board.overlay_values import OVERLAYS
from game.ui.launch import prepare_window
from game.ui.screens.home import Home
from game.ui.screens.play import Play
from game.ui.screens.settings_screen import SettingsScreen
from game.ui.toolkit.screen import Screen
from game.ui.window import Window

SECONDS = 5
BIG_RUNS = 8
BIG_ROWS = 100_000


@contextlib.contextmanager
def bench_window() -> Iterator[Window]:
    screen_or_dummy()
    window = prepare_window(TrainingServices)
    window.native.size = (1920, 1080)
    window.push(SettingsScreen(window))
    try:
        yield window
    finally:
        window.close()


@contextlib.contextmanager
def _training(plan: Plan) -> Iterator[Run]:
    run = create_run(plan)
    try:
        launch(run)
        while (status := run.status()).state != "training" or not status.steps:
            if status.state not in ALIVE:
                raise UserError(f"The benchmark's run failed: {status.reason}")
            time.sleep(0.2)
        yield run
    finally:
        run.ask("stop")
        while run.status().state in ALIVE:
            time.sleep(0.1)


def show(window: Window, seconds: float, each_frame: Callable[[], object] = lambda: None) -> list[float]:
    times: list[float] = []
    end = time.perf_counter() + seconds

    def note(taken: float) -> None:
        start = time.perf_counter()
        each_frame()
        times.append(taken + time.perf_counter() - start)
        if not window.running:  # closing the window ends the whole benchmark
            raise KeyboardInterrupt
        window.running = time.perf_counter() < end

    window.running = True
    window.run(note)
    return times


@contextlib.contextmanager
def showing(window: Window, screen: Screen) -> Iterator[None]:
    gc.freeze()  # as the window does after the imports for a screen that it opens itself
    window.push(screen)
    show(window, 1.5)
    yield
    while screen in window.stack:
        window.pop()


def frame_time(name: str, times: list[float]) -> Timing:
    return Timing(f"99th-percentile frame: {name}", 1000 * float(np.percentile(times, 99)), "ms", at_most=16)


def _share_of_a_core(name: str, window: Window) -> Timing:
    start = time.process_time()
    show(window, SECONDS)
    return Timing(name, 100 * (time.process_time() - start) / SECONDS, "% of a core", at_most=10)


def _big_run(number: int) -> Run:
    run = create_run(Plan.of(Bomberman(), QLearning()), f"big-{number}")
    count = np.arange(1, BIG_ROWS + 1)
    points = np.log(count) * 30 + np.random.default_rng(number).normal(0, 40, BIG_ROWS)
    table = np.column_stack([count, count * 10, count * 500, count / 1000, points, np.ones(BIG_ROWS)])
    np.savetxt(run.metrics, table, "%.6g", ",", header="test,games,total_steps,seconds,points,version", comments="")
    return run


def _views(window: Window, watch: Watch) -> Iterator[Timing]:
    watch.tour.end()
    yield frame_time(f"watching {watch.feed.plan.settings.title} train", show(window, SECONDS))
    watch.view = watch.wall
    watch.wall.size = max(WALL_SIZES)
    yield frame_time(f"its wall of {watch.wall.size} games", show(window, 2 * SECONDS))
    watch.wall.by_age = True
    yield frame_time("the same with a row for each age", show(window, 2 * SECONDS))
    watch.view = watch.network
    yield frame_time("inside its network", show(window, SECONDS))
    watch.view = watch.details
    timings = []
    for overlay in OVERLAYS:
        watch.viewing.overlay.choose(overlay)
        timings.append(frame_time("its details, with the slowest overlay on", show(window, SECONDS)))
    yield max(timings, key=lambda timing: timing.value)


def frames() -> Iterator[Timing]:
    with bench_window() as window:
        for settings in (Bomberman(), Snake()):
            with (
                _training(Plan.of(settings, PPO(steps=10**8, tests=2000, test_games=10))) as run,
                showing(window, watch := Watch(window, run)),
            ):
                yield from _views(window, watch)
        big = [_big_run(number) for number in range(BIG_RUNS)]
        with _training(Plan.of(Bomberman(), QLearning(generations=10_000))) as run:
            with showing(window, Compare(window, [*big, run])):
                yield frame_time(
                    f"{BIG_RUNS} runs of {BIG_ROWS:,} rows compared with a live one", show(window, SECONDS)
                )
            for settings, players in ((Bomberman(rules="arcade"), 4), (Snake(Size(64, 48)), 2)):
                seats = seat_players(window.services.registry, settings, ["champion"] * players, "")
                play = Play(window, casual_session(settings, seats, pace="fast"))
                play.watched = 0
                with showing(window, play):
                    yield frame_time(f"{settings}, with heatmaps", show(window, SECONDS))
        with showing(window, Home(window)):
            yield frame_time("Home", show(window, SECONDS))
            yield _share_of_a_core("Home, while its bots play", window)
        yield _share_of_a_core("an idle menu", window)


def _screen_for(window: Window, run: Run, view: str) -> Screen:
    if view == "unwatched":
        return SettingsScreen(window)
    watch = Watch(window, run)
    if view == "wall":
        watch.view = watch.wall
        watch.wall.size = max(WALL_SIZES)
    return watch


def watching() -> Iterator[Timing]:
    """Takes the views by turns, since a run's speed drifts as it learns."""
    views = ("unwatched", "story", "wall")
    steps = dict.fromkeys(views, 0)
    seconds = dict.fromkeys(views, 0.0)
    settings = Bomberman()
    plan = Plan.of(settings, PPO.for_game(settings, {"steps": 10**8, "tests": 1000}))
    with bench_window() as window, _training(plan) as run:
        for view in (*views, *reversed(views)) * 2:
            with showing(window, _screen_for(window, run, view)):
                before = run.status()
                show(window, 4)
                after = run.status()
            steps[view] += after.steps - before.steps
            seconds[view] += after.updated - before.updated
    speed = {view: steps[view] / seconds[view] for view in views}
    for view, name in (("story", "a run that is watched"), ("wall", f"the same on a wall of {max(WALL_SIZES)} games")):
        yield Timing(name, speed[view], "steps/s", speed["unwatched"], "unwatched", at_least=0.95)
