"""Which runs make up each study."""

import json
import zlib
from collections.abc import Sequence
from dataclasses import dataclass

from ai.learners.configs import CURRICULA, DQN, EXPLORATIONS, PPO, Config, QLearning
from ai.plan import Plan
from game.bomberman.settings import Bomberman
from game.errors import pick
from game.options import Size
from game.settings import Settings
from game.snake.settings import Snake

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


def _dqn_part(
    name: str,
    title: str,
    setting: int,
    fixed: Snake,
    games: int,
    seeds: int,
    seconds: float,
    quick: tuple[int, int] | None,
) -> Part:
    rate, reward = SNAKE_SETTINGS[setting]
    config = DQN(games=games, learning_rate=rate, step_reward=reward, device="cpu")
    arms: dict[str, tuple[Settings, Config]] = {
        "iee": (Snake(), config),
        "fixed": (fixed, config.but(curriculum="fixed")),
    }
    return Part(name, title, arms, seeds, seconds, quick, fixed)


def _ppo_part(size: Size, seconds: float, quick: tuple[int, int] | None) -> Part:
    board = Snake(size=size)
    arms: dict[str, tuple[Settings, Config]] = {
        name: (board, PPO(curriculum=name, device="cpu", test_games=20)) for name in CURRICULA
    }
    return Part(f"ppo-{size}", f"PPO at {size}", arms, 10, seconds, quick, board)


STUDIES = {
    "bomberman": [
        Part(
            "thesis",
            "Eight exploration methods",
            {name: (Bomberman(), QLearning(exploration=name)) for name in EXPLORATIONS},
            20,
            22,
            (3, 20),
        )
    ],
    "snake": [
        *(
            _dqn_part(
                f"setting-{n}",
                f"DQN, setting {n}: learning rate {rate}, step reward {reward}",
                n,
                Snake(),
                30_000,
                3,
                300,
                (1, 2500),
            )
            for n, (rate, reward) in SNAKE_SETTINGS.items()
        ),
        _dqn_part("figure-5", "DQN, setting 1, against fixed 9x8", 1, Snake(size=Size(9, 8)), 150_000, 1, 1800, None),
        _ppo_part(Size(12, 8), 33, (2, 1_000_000)),
        _ppo_part(Size(24, 16), 70, None),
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
                found.append(
                    Trial(
                        part.name,
                        arm,
                        Plan.of(settings, config, seed),
                        part.common_board,
                        part.seconds * config.budget / full.budget,
                    )
                )
    return found
