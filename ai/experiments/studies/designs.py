"""Which runs make up each study."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ai.experiments.studies.arms import Arm, dqn_arm, ppo_arm, qlearning_arm, snake_board
from ai.learners.config import CURRICULA
from ai.learners.qlearning.exploration import EXPLORATIONS
from ai.training.plan import Plan
from game.catalog import read_settings
from game.core.settings import Settings
from game.options.errors import UserError, pick

FINAL_GAMES = 500  # fresh ones, on which each run is measured when it has finished
SNAKE_SETTINGS = {1: (0.001, -0.1), 2: (0.002, -0.01), 3: (0.005, -0.02)}  # learning rate, step reward


class Scale(NamedTuple):
    seeds: int
    budget: int


@dataclass(frozen=True)
class Part:
    """Arms that are compared with each other."""

    name: str
    title: str
    arms: dict[str, Arm]
    figures: tuple[str, ...]  # the files that its report draws
    seeds: int
    seconds: float  # that one run took on one core of the machine in docs/speed.md, roughly
    quick: Scale | None = None  # under --quick; None leaves the part out
    common_board: Settings | None = None  # where every arm is also tested
    redraws: str = ""  # which of the paper's figures

    @property
    def first_arm(self) -> Arm:
        """All arms share its learner, axis and budget."""
        return next(iter(self.arms.values()))

    def scale(self, quick: bool) -> Scale:
        if not quick:
            return Scale(self.seeds, self.first_arm.full_budget)
        if self.quick is None:
            raise UserError(f"The part {self.name} has no --quick version. Make it smaller with --seeds and --budget.")
        return self.quick

    def run_name(self, arm: str, seed: int, budget: int) -> str:
        """Ends in a digest of the settings, so that studies of different budgets do not share a run."""
        return f"{self.name}-{arm}-s{seed}-{self.arms[arm].digest(seed, budget)}"


@dataclass(frozen=True)
class Trial:
    """One run of a study."""

    part: Part
    arm: str
    plan: Plan

    @property
    def name(self) -> str:
        return self.part.run_name(self.arm, self.plan.seed, self.plan.budget)

    @property
    def seconds(self) -> float:
        return self.part.seconds * self.plan.budget / self.part.arms[self.arm].full_budget


def _dqn_arms(setting: int, fixed_size: str) -> dict[str, Arm]:
    return {
        "iee": dqn_arm("12x8", "iee", *SNAKE_SETTINGS[setting]),
        "fixed": dqn_arm(fixed_size, "fixed", *SNAKE_SETTINGS[setting]),
    }


def _setting_part(setting: int, redraws: str = "") -> Part:
    learning_rate, step_reward = SNAKE_SETTINGS[setting]
    return Part(
        name=f"setting-{setting}",
        title=f"DQN, setting {setting}: learning rate {learning_rate}, step reward {step_reward}",
        arms=_dqn_arms(setting, "12x8"),
        figures=(f"setting-{setting}.png",),
        seeds=3,
        seconds=4800,
        quick=Scale(seeds=1, budget=2500),
        common_board=read_settings(snake_board("12x8")),
        redraws=redraws,
    )


def _figure_5_part() -> Part:
    return Part(
        name="figure-5",
        title="DQN, setting 1, against fixed 9x8",
        arms=_dqn_arms(1, "9x8"),
        figures=("figure-5.png",),
        seeds=1,
        seconds=4800,
        common_board=read_settings(snake_board("9x8")),
        redraws="figure 5 (left), and the top of figure 7 (right)",
    )


def _thesis_part() -> Part:
    return Part(
        name="thesis",
        title="Eight exploration methods",
        arms={exploration: qlearning_arm(exploration) for exploration in EXPLORATIONS},
        figures=("figure-5-1.png", "figure-5-2.png"),
        seeds=20,
        seconds=22,
        quick=Scale(seeds=3, budget=20),
    )


def _ppo_part(size: str, seconds: float, quick: Scale | None = None) -> Part:
    return Part(
        name=f"ppo-{size}",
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


def _chosen_parts(game: str, names: Sequence[str], quick: bool) -> list[Part]:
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
    """Seed by seed, so that a study that is cut short has all its arms."""
    found = []
    for part in _chosen_parts(game, parts, quick):
        usual = part.scale(quick)
        chosen_arms = dict.fromkeys(pick(name, part.arms, "arm") for name in arms or part.arms)
        for seed in range(1, (seeds or usual.seeds) + 1):
            for arm in chosen_arms:
                found.append(Trial(part, arm, part.arms[arm].plan(seed, budget or usual.budget)))
    return found
