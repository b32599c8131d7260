"""How fast users' bot files play, alone and in a contest, and how long a small sweep takes."""

import contextlib
import time
from collections.abc import Iterator
from pathlib import Path

from ai.agents.external import ExternalBot
from ai.bench import Timing, rate
from ai.bench.starting import MAIN, seconds_to_run
from ai.experiments.tournament.holding import hold_tournament
from game.bomberman.settings import Bomberman
from game.core.batch import GameBatch
from game.storage.folders import saves

ENTRIES = 9
SEEDS = 3  # for each line-up, as a class of 30 gets
CLASS_PACE = 900 / 300  # games a second, for that class to be ranked in five minutes
SWEEP = "sweep bomberman --learner qlearning --generations 2 --vary epsilon 0.05 0.3 --seeds 3 --cores 2"
# It takes care to survive, so its games are as long as the rules allow.
LIGHT_BOT = """
import random
def act(observation, mask):
    return random.choice([action for action in range(6) if mask[action]] or [0])
"""


def _hand_in(folder: Path) -> list[Path]:
    folder.mkdir(parents=True)
    files = [folder / f"entry{number}.py" for number in range(ENTRIES)]
    for file in files:
        file.write_text(LIGHT_BOT, encoding="utf-8")
    return files


def _turns_a_second(file: Path, games: int) -> float:
    """With the bot in one seat of each game, as in `eval` or in training."""
    batch = GameBatch.seeded(Bomberman(), range(games))
    view = batch.view(batch.all_games, 0)
    with contextlib.closing(ExternalBot(file, batch.settings)) as bot:

        def play() -> float:
            batch.states["turn"] += 1  # or it would be reset for a new game
            return len(bot.act(view))

        return rate(play)


def _games_a_second(folder: Path) -> float:
    start = time.perf_counter()
    report = hold_tournament(Bomberman(), [str(folder)], SEEDS, seed=0, cores=2)
    return float(report["games"] / (time.perf_counter() - start))


def experiments() -> Iterator[Timing]:
    folder = saves() / "handed-in"
    file, *_ = _hand_in(folder)
    yield Timing("a light bot file, in one game", _turns_a_second(file, 1), "turns/s")
    yield Timing("the same in 256 games at once", _turns_a_second(file, 256), "turns/s")
    yield Timing(
        f"a contest of {ENTRIES} of them on two cores", _games_a_second(folder), "games/s", at_least=CLASS_PACE
    )
    yield Timing(f"fusefang {SWEEP}", seconds_to_run(MAIN, *SWEEP.split(), times=1), "s")
