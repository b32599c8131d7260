"""Which runs make up each study."""

import importlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from ai.experiments.published import THESIS_BEST
from ai.experiments.studies.arms import CONTROL, QLEARNING_CONFIG, dqn_arm, ppo_arm, qlearning_arm, snake_board
from ai.experiments.sweeps.design import Arm, Part, Trial
from ai.experiments.sweeps.folder import Sweep
from ai.experiments.sweeps.results import Results
from ai.learners.config import CURRICULA
from ai.learners.qlearning.exploration import EXPLORATIONS
from game.catalog import read_settings
from game.options.errors import UserError, pick

SNAKE_SETTINGS = {1: (0.001, -0.1), 2: (0.002, -0.01), 3: (0.005, -0.02)}  # learning rate, step reward


class Scale(NamedTuple):
    seeds: int
    budget: int


@dataclass(frozen=True, kw_only=True)
class Preset(Part):
    """A part with its usual size. Its arms share one learner and budget."""

    seeds: int
    quick: Scale | None = None  # under --quick; None leaves the part out

    def scale(self, quick: bool) -> Scale:
        if not quick:
            return Scale(self.seeds, self.first_arm.full_budget)
        if self.quick is None:
            raise UserError(f"The part {self.name} has no --quick version. Make it smaller with --seeds and --budget.")
        return self.quick


def _dqn_arms(setting: int, fixed_size: str) -> dict[str, Arm]:
    return {
        "iee": dqn_arm("12x8", "iee", *SNAKE_SETTINGS[setting]),
        "fixed": dqn_arm(fixed_size, "fixed", *SNAKE_SETTINGS[setting]),
    }


def _setting_part(setting: int, in_paper: str = "") -> Preset:
    learning_rate, step_reward = SNAKE_SETTINGS[setting]
    return Preset(
        name=f"setting-{setting}",
        prefix=f"setting-{setting}-",
        title=f"DQN, setting {setting}: learning rate {learning_rate}, step reward {step_reward}",
        arms=_dqn_arms(setting, "12x8"),
        figures=(f"setting-{setting}.png",),
        seeds=3,
        seconds=4800,
        quick=Scale(seeds=1, budget=2500),
        common_board=read_settings(snake_board("12x8")),
        note=in_paper,
    )


def _figure_5_part() -> Preset:
    return Preset(
        name="figure-5",
        prefix="figure-5-",
        title="DQN, setting 1, against fixed 9x8",
        arms=_dqn_arms(1, "9x8"),
        figures=("figure-5.png",),
        seeds=1,
        seconds=4800,
        common_board=read_settings(snake_board("9x8")),
        note="figure 5 (left), and the top of figure 7 (right)",
    )


def _thesis_part() -> Preset:
    arms = {exploration: qlearning_arm(exploration) for exploration in EXPLORATIONS}
    arms[CONTROL] = qlearning_arm(THESIS_BEST, epsilon=QLEARNING_CONFIG["min_epsilon"])
    return Preset(
        name="thesis",
        prefix="thesis-",
        title="Eight exploration methods, and a control",
        arms=arms,
        figures=("figure-5-1.png", "figure-5-2.png"),
        seeds=20,
        seconds=22,
        quick=Scale(seeds=3, budget=20),
    )


def _ppo_part(size: str, seconds: float, quick: Scale | None = None) -> Preset:
    return Preset(
        name=f"ppo-{size}",
        prefix=f"ppo-{size}-",
        title=f"PPO at {size}",
        arms={curriculum: ppo_arm(size, curriculum) for curriculum in CURRICULA},
        figures=(f"ppo-{size}.png",),
        seeds=10,
        seconds=seconds,
        quick=quick,
        common_board=read_settings(snake_board(size)),
    )


STUDIES = {
    "bomberman": [_thesis_part()],
    "snake": [
        _setting_part(1),
        _setting_part(2, "the top of figure 6 (left), and the middle of figure 7 (right)"),
        _setting_part(3, "the bottom of figure 6 (left), and of figure 7 (right)"),
        _figure_5_part(),
        _ppo_part("12x8", seconds=33, quick=Scale(seeds=2, budget=1_000_000)),
        _ppo_part("24x16", seconds=55),
    ],
}


def study(game: str) -> Sweep:
    def sections(results: Results, part: Part, folder: Path) -> Iterator[str]:
        """From the module of the game's name, which is loaded late since matplotlib is slow to load."""
        return importlib.import_module(f"ai.experiments.studies.{game}").sections(results, part, folder)

    opening = f"# The {game.capitalize()} study\n\nDrawn by `fusefang study {game}` from `runs.csv` and `curves.csv`."
    return Sweep(f"the {game} study", opening, STUDIES[game], sections, equal_budgets=True)


def _chosen_parts(game: str, names: Sequence[str], quick: bool) -> list[Preset]:
    known = {part.name: part for part in STUDIES[game]}
    if names:
        return [known[name] for name in dict.fromkeys(pick(name, known, "part") for name in names)]
    return [part for part in known.values() if part.quick or not quick]


def trials(
    game: str,
    parts: Sequence[str] = (),
    arms: Sequence[str] = (),
    seeds: int | None = None,
    budget: int | None = None,
    quick: bool = False,
) -> list[Trial]:
    found = []
    for part in _chosen_parts(game, parts, quick):
        usual = part.scale(quick)
        chosen_arms = list(dict.fromkeys(pick(name, part.arms, "arm") for name in arms))
        found += part.trials(range(1, (seeds or usual.seeds) + 1), chosen_arms, budget or usual.budget)
    return found
