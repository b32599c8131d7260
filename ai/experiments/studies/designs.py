"""Which runs make up each study."""

import json
import zlib
from collections.abc import Sequence
from dataclasses import dataclass

from ai.learners.config import CURRICULA, Config
from ai.learners.dqn.config import DQN
from ai.learners.ppo.config import PPO
from ai.learners.qlearning.config import EXPLORATIONS, QLearning
from ai.training.plan import Plan
from game.bomberman.settings import Bomberman
from game.core.settings import Settings
from game.options.errors import pick
from game.options.fields import Size
from game.snake.settings import Snake

FINAL_GAMES = 500  # fresh ones, on which each run is measured when it has finished
SNAKE_SETTINGS = {1: (0.001, -0.1), 2: (0.002, -0.01), 3: (0.005, -0.02)}  # learning rate, step reward


@dataclass(frozen=True)
class Part:
    """Arms that are compared with each other."""

    name: str
    title: str
    arms: dict[str, tuple[Settings, Config]]
    seeds: int
    seconds: float  # that one run took on one core of the machine in docs/speed.md, roughly
    quick: tuple[int, int] | None  # seeds and budget under --quick; None leaves the part out
    common_board: Settings | None = None  # where every arm is also tested
    redraws: str = ""  # which of the paper's figures


@dataclass(frozen=True)
class Trial:
    """One run of a study."""

    part: str
    arm: str
    plan: Plan
    common_board: Settings | None
    seconds: float

    @property
    def name(self) -> str:
        """Ends in a digest of the plan, so that studies of different sizes never share a run."""
        digest = zlib.crc32(json.dumps(self.plan.stored(), sort_keys=True).encode())
        return f"{self.part}-{self.arm}-s{self.plan.seed}-{digest & 0xFFFF:04x}"


def _dqn_arms(setting: int, fixed: Snake) -> dict[str, tuple[Settings, Config]]:
    rate, reward = SNAKE_SETTINGS[setting]
    config = DQN(learning_rate=rate, step_reward=reward, device="cpu")
    return {"iee": (Snake(), config), "fixed": (fixed, config.but(curriculum="fixed"))}


def _setting_part(setting: int, redraws: str = "") -> Part:
    title = "DQN, setting {}: learning rate {}, step reward {}".format(setting, *SNAKE_SETTINGS[setting])
    return Part(f"setting-{setting}", title, _dqn_arms(setting, Snake()), 3, 4800, (1, 2500), Snake(), redraws)


def _figure_5_part() -> Part:
    board, title = Snake(size=Size(9, 8)), "DQN, setting 1, against fixed 9x8"
    arms, redraws = _dqn_arms(1, board), "figure 5 (left), and the top of figure 7 (right)"
    return Part("figure-5", title, arms, 1, 4800, None, board, redraws)


def _thesis_part() -> Part:
    arms: dict[str, tuple[Settings, Config]] = {name: (Bomberman(), QLearning(name)) for name in EXPLORATIONS}
    return Part("thesis", "Eight exploration methods", arms, seeds=20, seconds=22, quick=(3, 20))


def _ppo_part(size: Size, seconds: float, quick: tuple[int, int] | None) -> Part:
    board = Snake(size=size)
    arms: dict[str, tuple[Settings, Config]] = {
        name: (board, PPO(curriculum=name, device="cpu", test_games=20)) for name in CURRICULA
    }
    return Part(f"ppo-{size}", f"PPO at {size}", arms, 10, seconds, quick, board)


STUDIES = {
    "bomberman": [_thesis_part()],
    "snake": [
        _setting_part(1),
        _setting_part(2, "the top of figure 6 (left), and the middle of figure 7 (right)"),
        _setting_part(3, "the bottom of figure 6 (left), and of figure 7 (right)"),
        _figure_5_part(),
        _ppo_part(Size(12, 8), 33, (2, 1_000_000)),
        _ppo_part(Size(24, 16), 55, None),
    ],
}


def trials(
    game: str,
    parts: Sequence[str] = (),
    arms: Sequence[str] = (),
    seeds: int | None = None,
    budget: int | None = None,
    quick: bool = False,
) -> list[Trial]:
    """Seed by seed, so that a study that is cut short has all its arms."""
    known = {part.name: part for part in STUDIES[game]}
    chosen = [known[pick(name, known, "part")] for name in parts] or [
        part for part in known.values() if part.quick or not quick
    ]
    found = []
    for part in chosen:
        usual_seeds, usual_budget = part.quick if quick and part.quick else (part.seeds, None)
        for seed in range(1, (seeds or usual_seeds) + 1):
            for arm in dict.fromkeys(pick(name, part.arms, "arm") for name in arms or part.arms):
                settings, full = part.arms[arm]
                config = full.but(**{full.unit: budget or usual_budget or full.budget})
                seconds = part.seconds * config.budget / full.budget
                found.append(Trial(part.name, arm, Plan.of(settings, config, seed), part.common_board, seconds))
    return found
