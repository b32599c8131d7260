"""All that a bot is, apart from its weights: an encoding, a network, a type of output and its aids."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from game.catalog import read_settings
from game.core.encoding import Encoding
from game.core.habits import Habits
from game.core.settings import Settings
from game.options.errors import UserError, pick
from game.storage.formats import check_numbers

Q_VALUES, POLICY = "q-values", "policy"  # a policy's network gives a logit for each action, then the state's value


@dataclass(frozen=True, kw_only=True)
class BotSpec:
    learner: str  # for people to read: nothing depends on it
    settings: Settings  # what its run was set up for
    board: Settings  # what it was training on: smaller than `settings` under iee
    encoding_name: str
    encoding_version: int
    hide: tuple[str, ...] = ()  # channels that it never sees
    network: str  # one of `networks.NETWORKS`
    output: str  # Q_VALUES or POLICY
    # How far it had got
    games: int
    steps: int
    # How it explored and was rewarded at the time
    discount: float
    epsilon: float | None = None  # None for a policy, which explores by drawing from itself
    temperature: float | None = None
    reward: Mapping[str, float] = field(default_factory=dict)  # by event, where it differed from the rule set's own
    return_scale: float = 1.0  # points in one unit of a policy network's value
    # How it plays
    mask: bool = False
    search: bool = False
    search_until: int = 0  # the score at which it stops searching; 0 for never
    stochastic: bool = False  # draws from its policy instead of taking the likeliest action
    late: float = 0.0  # the chance of not reacting in a turn
    slow: float = 0.0  # the chance of not acting in a turn when that looks safe
    blind: float = 0.0  # the chance of missing a threat
    reaction: int = 0  # turns that it takes to react to what others do
    wander: float = 0.0  # the chance of taking any action that looks safe, in place of its own
    commitment: float = 0.0  # this and the next four are its `Habits`
    care: float = 0.0
    chase: float = 0.0
    greed: float = 0.0
    pauses: float = 0.0
    commands: tuple[str, ...] = ()  # what made it

    def __post_init__(self) -> None:
        check_numbers((self.games, self.steps, self.discount, self.return_scale, self.late, self.slow, self.blind), 0)
        check_numbers(number for number in (self.epsilon, self.temperature) if number is not None)
        check_numbers((self.search_until, self.reaction, self.wander, self.commitment, self.care, self.pauses), 0)
        check_numbers((self.chase, self.greed))
        check_numbers(self.reward.values())
        pick(self.output, (Q_VALUES, POLICY), "type of output")
        if any(self.habits) and not (self.is_policy and self.encoding_name == "rich"):
            raise UserError("Habits need a bot with a policy that was trained with --encoding rich.")

    @property
    def is_policy(self) -> bool:
        return self.output == POLICY

    @property
    def encoding(self) -> Encoding:
        self.settings.check_encoding(self.encoding_name, self.encoding_version)
        return self.settings.encoding(self.encoding_name, self.hide)

    @property
    def aids(self) -> tuple[str, ...]:
        """The hand-written help that it plays with."""
        switched_on = (name for name in ("mask", "search") if getattr(self, name))
        return (*self.encoding.aids, *switched_on)

    @property
    def habits(self) -> Habits:
        return Habits(self.commitment, self.care, self.chase, self.greed, self.pauses)

    def refusal(self, settings: Settings) -> str | None:
        """Why it cannot play this game, if it cannot."""
        if settings.ladder != self.settings.ladder:
            return f"it was trained for {self.settings}"
        rows, columns = self.encoding.channels[0].shape
        rows_needed, columns_needed = settings.encoding(self.encoding_name).channels[0].shape
        if rows_needed > rows or columns_needed > columns:
            return f"its network sees boards up to {columns}x{rows}"
        return None

    def stored(self) -> dict[str, Any]:
        return vars(self) | {"settings": self.settings.stored(), "board": self.board.stored(), "aids": self.aids}

    @classmethod
    def from_stored(cls, stored: dict[str, Any]) -> "BotSpec":
        fields = {name: value for name, value in stored.items() if name != "aids"}  # they follow from the rest
        fields |= {name: read_settings(stored[name]) for name in ("settings", "board")}
        fields |= {name: tuple(stored.get(name, ())) for name in ("hide", "commands")}
        return cls(**fields)


def describe_first_bots(header: dict[str, Any]) -> dict[str, Any]:
    """Version 1 to 2 of a bot file. Then a learner's name stood for its encoding, network and output."""
    spec = dict(header["card"])
    encoding, network, output = {
        "qlearning": ("paper", "sigmoid-mlp", Q_VALUES),
        "dqn": ("paper", "convnet", Q_VALUES),
        "ppo": ("rich", "relu-mlp", POLICY),
    }[spec["learner"]]
    spec |= {"encoding_name": encoding, "encoding_version": 1, "network": network, "output": output}
    spec["stochastic"] = spec.pop("draws")
    if (step_reward := spec.pop("step_reward")) is not None:
        spec["reward"] = {"step": step_reward}
    return {"spec": spec}
