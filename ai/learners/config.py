"""What every learner's settings have. The command's flags and the window's form both come from them."""

import importlib
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Self

from game.core.settings import Settings
from game.options.errors import UserError, pick
from game.options.fields import Option, Options, option

if TYPE_CHECKING:
    from ai.agents.spec import BotSpec
    from ai.learners.learner import Learner, PlayerLoader

CURRICULA = ("iee", "fixed")
DEVICES = ("cpu", "cuda", "mps", "auto")
CURRICULUM_HELP = "Expand the board from the smallest as the snake masters each size, or train at one size."
DEVICE_HELP = "Where the network trains. auto takes a GPU if there is one."
WEIGHT = Option(0.0, "What an event earns.", -1_000_000, 1_000_000)


@dataclass(frozen=True, kw_only=True)
class Config(Options):
    reward: tuple[str, ...] = option((), "What events earn it, each as EVENT=WEIGHT. Scores stay the game's own.")
    hide: tuple[str, ...] = option((), "Channels of its input that are always 0.")

    encoding = "paper"  # what it sees; a learner that can see several makes this an option
    learner: ClassVar[str]
    title: ClassVar[str]
    about: ClassVar[str]  # a sentence or two for the window
    implementation: ClassVar[str]  # the module with its `Learner`
    unit: ClassVar[str]  # the field that holds the budget
    method: ClassVar[str]  # the field that names the variant under study

    @classmethod
    def for_game(cls, settings: Settings, given: Mapping[str, Any] | None = None) -> Self:
        """With what was given, and otherwise the defaults that suit this game."""
        return cls.of(given or {})

    def defaults(self, settings: Settings) -> Self:
        """What it would be if only the settings that choose its defaults had been given."""
        return self.for_game(settings)

    @property
    def budget(self) -> int:
        return int(getattr(self, self.unit))

    def reward_weights(self, settings: Settings) -> dict[str, float]:
        """Those that differ from the rule set's own."""
        weights = {}
        for entry in self.reward:
            event, equals, weight = entry.partition("=")
            if not equals:
                raise UserError(f"A reward is EVENT=WEIGHT, such as death=-100, not '{entry}'.")
            weights[pick(event, settings.events, f"{settings.title} event")] = WEIGHT.read(event, weight)
        return weights

    def aids(self, settings: Settings) -> tuple[str, ...]:
        """The hand-written help that its bots have."""
        return ()

    def check(self, settings: Settings) -> None:
        """Refuses a game that this learner cannot train on."""
        self.reward_weights(settings)

    def player_names(self) -> tuple[str, ...]:
        """The players that training loads, such as opponents."""
        return ()

    def data_editions(self, settings: Settings) -> dict[str, str]:
        """For whatever else training reads, by name, a text that changes whenever it does."""
        return {}

    def check_ready(self, settings: Settings, load_player: "PlayerLoader") -> None:
        """Refuses a run that could not start here, before its folder is made."""
        if self.hide:
            settings.encoding(self.encoding, self.hide)
        for name in self.player_names():
            load_player(name, settings)
        if (device := getattr(self, "device", "cpu")) != "cpu":
            from ai.learners.torch_setup import choose_device

            choose_device(device)

    def make_learner(self, settings: Settings, seed: int, load_player: "PlayerLoader") -> "Learner":
        """Imports the learner only now, so that reading settings loads neither numba nor torch."""
        return importlib.import_module(self.implementation).Learner(settings, self, seed, load_player)

    def bot_spec(self, settings: Settings, network: str, output: str, **fields: Any) -> "BotSpec":
        """The description of a bot that this run makes. `fields` has at least its `games` and `steps`."""
        from ai.agents.spec import BotSpec

        from_config: dict[str, Any] = {
            "learner": self.learner,
            "board": settings,
            "encoding_name": self.encoding,
            "encoding_version": settings.encodings[self.encoding],
            "hide": settings.encoding(self.encoding, self.hide).hidden,
            "discount": getattr(self, "discount", 1.0),
            "reward": self.reward_weights(settings),
        }
        return BotSpec(settings=settings, network=network, output=output, **from_config | fields)

    def describe(self, settings: Settings) -> str:
        return f"{self.title} · {getattr(self, self.method)}"
