"""PPO from the bare board against other libraries': the time to a goal, steps a second, and memory.

Times are processor time, on one core. The tests that check for the goal are not timed.
"""

import contextlib
import functools
import importlib.util
import math
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from typing import NamedTuple

from ai.agents.registry import load_player
from ai.bench import Timing
from ai.learners.ppo.config import PPO
from ai.learners.ppo.learner import Learner
from game.bomberman.settings import Bomberman
from game.core.evaluation import evaluate
from game.core.players import Player, Script
from game.core.rng import game_seeds
from game.core.settings import Settings
from game.snake.settings import Snake
from game.storage.folders import ROOT

Goal = dict[str, float]  # the least that each measure must be
Training = Iterator[tuple[int, Player]]  # the steps so far, and the player
GOALS: tuple[tuple[Settings, Goal], ...] = ((Bomberman(), {"win_rate": 0.95, "points": 300}), (Snake(), {"fill": 0.85}))
SEEDS = (1, 2, 3)
CHECK_STEPS, CHECK_GAMES = 32_768, 500
OUR_LIMIT = 60.0  # seconds
PATIENCE = 4  # a peer is stopped after this many times our time


class Attempt(NamedTuple):
    seconds: float  # infinite if the goal was not reached
    shortfall: float  # of the score, at the end: less is better
    steps_per_second: float


def _means(settings: Settings, player: Player, games: int) -> dict[str, float]:
    return evaluate(settings, player, [Script(settings, "scripted")], game_seeds("bench", 0, games)).means()


def _meets(means: dict[str, float], goal: Goal) -> bool:
    return all(means[name] >= least for name, least in goal.items())


def attempt(settings: Settings, goal: Goal, training: Training, limit: float) -> Attempt:
    first_steps, _ = next(training)
    seconds = 0.0
    while True:
        start = time.process_time()
        steps, player = next(training)
        seconds += time.process_time() - start
        first_look = _means(settings, player, CHECK_GAMES // 5)
        reached = _meets(first_look, goal) and _meets(_means(settings, player, CHECK_GAMES), goal)
        if reached or seconds >= limit:
            return Attempt(
                seconds if reached else math.inf, -first_look[settings.score], (steps - first_steps) / seconds
            )


def _our_training(settings: Settings, config: PPO, seed: int) -> Training:
    warm_up = Learner(settings, config, seed, load_player)
    warm_up.update(warm_up.collect_rollout())  # compiles
    learner = Learner(settings, config, seed, load_player)
    while True:
        yield learner.count.steps, learner.bot()
        until = learner.count.steps + CHECK_STEPS
        while learner.count.steps < until:
            learner.update(learner.collect_rollout())


def _peers(settings: Settings, config: PPO) -> dict[str, Callable[[int], Training]]:
    """Each installed library with our settings and with its own, as a function of the seed."""
    if not importlib.util.find_spec("stable_baselines3"):
        return {}
    from ai.bench import peers

    return {
        f"{library}, {whose} settings": functools.partial(
            peers.training, library, whose == "its own", settings, config, piece=CHECK_STEPS
        )
        for whose in ("our", "its own")
        for library in peers.installed()
    }


def _against_peers(settings: Settings, goal: Goal) -> Iterator[Timing]:
    """The first seed picks the best peer, which then runs the others too."""
    config = PPO.for_game(settings)
    ours = [attempt(settings, goal, _our_training(settings, config, seed), OUR_LIMIT) for seed in SEEDS]
    our_seconds = statistics.median(result.seconds for result in ours)
    our_speed = statistics.median(result.steps_per_second for result in ours)
    to_goal = f"ppo to {', '.join(f'{name} {least:g}' for name, least in goal.items())} in {settings.title}"
    speed = f"ppo in {settings.title}"
    if not (peers := _peers(settings, config)):
        yield from (Timing(to_goal, our_seconds, "s"), Timing(speed, our_speed, "steps/s"))
        return
    limit = PATIENCE * min(our_seconds, OUR_LIMIT)
    firsts: dict[str, Attempt] = {}
    for name, training in peers.items():
        to_beat = min([limit, *(result.seconds for result in firsts.values())])
        firsts[name] = attempt(settings, goal, training(SEEDS[0]), to_beat)
    best = min(firsts, key=firsts.__getitem__)
    theirs = [firsts[best], *(attempt(settings, goal, peers[best](seed), limit) for seed in SEEDS[1:])]
    their_seconds = statistics.median(result.seconds for result in theirs)
    note = best if math.isfinite(their_seconds) else f"{best}, stopped short of it"
    yield Timing(to_goal, our_seconds, "s", min(their_seconds, limit), note, at_most=1 / 3)
    fastest = max(firsts, key=lambda name: firsts[name].steps_per_second)
    yield Timing(speed, our_speed, "steps/s", firsts[fastest].steps_per_second, fastest, at_least=2.5)


@contextlib.contextmanager
def _one_core() -> Iterator[None]:
    """JAX starts a thread for each core that it may use. Only Linux lets us choose."""
    if sys.platform != "linux":
        yield
        return
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


def _peak_memory(game: str) -> Timing:
    """Of a whole `train` command, as it reports itself. Linux counts in kilobytes."""
    code = (
        f"import main; main.main('train {game} --steps 300000'.split())\n"
        "print(next(line for line in open('/proc/self/status') if line.startswith('VmHWM')).split()[1])"
    )
    output = subprocess.run([sys.executable, "-c", code], cwd=ROOT, check=True, capture_output=True).stdout
    return Timing(f"peak memory of train {game}", int(output.split()[-1]) / 1024, "MB", at_most=600)


def ppo() -> Iterator[Timing]:
    """Medians over three seeds. Rows have no baseline unless a peer is installed."""
    for settings, goal in GOALS:
        with _one_core():
            timings = list(_against_peers(settings, goal))
        yield from timings
    if sys.platform == "linux":
        yield from map(_peak_memory, ("bomberman --rules arcade", "snake"))
