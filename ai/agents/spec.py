"""All that a bot is, apart from its weights."""

from dataclasses import dataclass
from typing import Any

from game.catalog import read_settings
from game.core.encoding import Encoding
from game.core.settings import Settings
from game.storage.formats import check_numbers


def encoding_of(learner: str, settings: Settings) -> Encoding:
    return settings.engine.encodings["rich" if learner == "ppo" else "paper"](settings)


@dataclass(frozen=True)
class BotSpec:
    """All that a bot is, apart from its weights."""

    learner: str
    settings: Settings  # what its run was set up for
    board: Settings  # what it was training on: smaller than `settings` under iee
    games: int
    steps: int
    discount: float
    # How it explored and was rewarded at the time
    epsilon: float | None = None  # None for a policy, which explores by drawing from itself
    temperature: float | None = None
    step_reward: float | None = None
    return_scale: float = 1.0  # points in one unit of a policy network's value
    # How it plays
    mask: bool = False
    search: bool = False
    draws: bool = False  # draws from its policy instead of taking the likeliest action
    late: float = 0.0  # the chance of not reacting in a turn
    slow: float = 0.0  # the chance of not acting in a turn when that looks safe
    blind: float = 0.0  # the chance of missing a threat
    commands: tuple[str, ...] = ()  # what made it

    def __post_init__(self) -> None:
        check_numbers((self.games, self.steps, self.discount, self.return_scale, self.late, self.slow, self.blind), 0)
        check_numbers(number for number in (self.epsilon, self.temperature, self.step_reward) if number is not None)

    @property
    def is_policy(self) -> bool:
        return self.learner == "ppo"

    @property
    def encoding(self) -> Encoding:
        return encoding_of(self.learner, self.settings)

    def refusal(self, settings: Settings) -> str | None:
        """Why it cannot play this game, if it cannot."""
        if settings.ladder != self.settings.ladder:
            return f"it was trained for {self.settings}"
        if not self.encoding.fits(settings):
            rows, columns = self.encoding.channels[0].shape
            return f"its network sees boards up to {columns}x{rows}"
        return None

    def stored(self) -> dict[str, Any]:
        return vars(self) | {"settings": self.settings.stored(), "board": self.board.stored()}

    @classmethod
    def of(cls, header: dict[str, Any]) -> "BotSpec":
        spec = header["card"]
        games = {name: read_settings(spec[name]) for name in ("settings", "board")}
        return cls(**spec | games | {"commands": tuple(spec["commands"])})
