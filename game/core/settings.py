"""What can be said of a game without loading its compiled rules."""

import importlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Self

from game.core.maps import Map, MapFormat
from game.core.rule_set import RuleSet
from game.options.errors import UserError, pick
from game.options.fields import Options, option

if TYPE_CHECKING:
    from game.core.encoding import Encoding
    from game.core.engine import Engine


@dataclass(frozen=True, kw_only=True)
class Settings(Options):
    """With a seed and the actions, these fix a whole game."""

    rules_version: int = option(0, "Which version of the rules. 0 is the newest.", 0, 1000, before=1)

    game: ClassVar[str]
    title: ClassVar[str]
    pitch: ClassVar[str]  # a few words for Home
    accent: ClassVar[tuple[int, int, int]]  # its screens' colour
    portrait: ClassVar[tuple[str, ...]]  # sprites, from the back to the front
    actions: ClassVar[tuple[str, ...]]
    scripts: ClassVar[tuple[str, ...]]
    steers: ClassVar[bool]  # a player keeps moving, and actions n and last − n are opposites
    events: ClassVar[tuple[str, ...]]  # what the rules report, in the order of the game's `Event`
    encodings: ClassVar[Mapping[str, int]]  # each module in the game's `encodings` folder, with its version
    for_fun: ClassVar[dict[str, Any]]  # where the window's default game differs from the paper's
    boards_on_offer: ClassVar[dict[str, tuple[str, ...]]] = {}  # what menus list for a setting with too many values
    map_format: ClassVar[MapFormat | None] = None  # a game that has one also has the field `map`, from its `option`

    def __post_init__(self) -> None:
        super().__post_init__()
        newest = self.newest_rules_version
        if self.rules_version > newest:
            raise UserError(f"These rules go up to version {newest}, not {self.rules_version}. Upgrade Fuse & Fang.")
        object.__setattr__(self, "rules_version", self.rules_version or newest)

    def but(self, **changes: Any) -> Self:
        """Other rules come in their newest version."""
        if "rules" in changes and changes["rules"] != getattr(self, "rules", None):
            changes.setdefault("rules_version", 0)
        return super().but(**changes)

    @property
    def rule_set_versions(self) -> Sequence[RuleSet]:
        """Oldest first."""
        raise NotImplementedError

    @property
    def newest_rules_version(self) -> int:
        return len(self.rule_set_versions)

    @property
    def rule_set(self) -> RuleSet:
        return self.rule_set_versions[self.rules_version - 1]

    @property
    def score(self) -> str:
        """The measure that ranks players."""
        raise NotImplementedError

    @property
    def measures(self) -> tuple[str, ...]:
        """What `eval` reports. The first two are drawn as curves."""
        raise NotImplementedError

    @property
    def endings(self) -> tuple[str, ...]:
        """How a seat's game can end, in the order of the game's `Ending`."""
        raise NotImplementedError

    @property
    def engine(self) -> "Engine":
        engine: Engine = importlib.import_module(f"game.{self.game}.engine").ENGINE
        return engine

    def encoding(self, name: str, hide: Sequence[str] = ()) -> "Encoding":
        """The channels that `hide` names are always 0."""
        module = importlib.import_module(f"game.{self.game}.encodings.{pick(name, self.encodings, 'encoding')}")
        encoding: Encoding = module.encoding(self)
        return encoding.without(hide) if hide else encoding

    def check_encoding(self, name: str, version: int) -> None:
        if version != self.encodings.get(name):
            raise UserError(f"It needs version {version} of the {name} encoding. Upgrade Fuse & Fang.")

    def by_event(self, weights: Mapping[str, float]) -> tuple[float, ...]:
        """In the order of `events`, with 0 for those that are not named."""
        return tuple(weights.get(event, 0) for event in self.events)

    @property
    def per_board(self) -> int:
        """How many players share one board."""
        raise NotImplementedError

    @property
    def has_opponents(self) -> bool:
        """Whether others share the board. If not, two players can only race, on a board each."""
        return self.per_board > 1

    @property
    def ladder(self) -> str:
        """The folder of shipped bots that can play this."""
        raise NotImplementedError

    @property
    def pace(self) -> float:
        """Turns a second at normal speed."""
        raise NotImplementedError

    @property
    def needs_chance(self) -> bool:
        return self.rule_set.needs_chance

    def seating(self, players: int) -> Self:
        """These settings for that many players, as far as the rules allow."""
        return self

    @property
    def rounds(self) -> int:
        return self.rule_set.rounds

    def how_to_play(self) -> tuple[str, ...]:
        return self.rule_set.how_to_play

    def setup(self) -> dict[str, Any]:
        """The fields of the state that the rules read when they start a game."""
        raise NotImplementedError

    def variant(self) -> str:
        """What tells these settings from the game's others, in a few words."""
        raise NotImplementedError

    def board(self) -> str | None:
        """The board's size, in a game where it can be chosen."""
        return None

    def on_board(self, board: str) -> Self:
        """These settings on another board, as a learner's `--also` names it: here SIZE or SIZE:MAZE."""
        return self.but(**dict(zip(("size", "maze"), board.split(":", 1), strict=False)))

    def shipped_maps(self) -> list[str]:
        """What menus offer for `map`, the rule set's own board first. Empty if these rules take no map."""
        if not self.map_format:
            return []
        return [self.map_format.own_board, *self.map_format.shipped]

    @property
    def map_name(self) -> str:
        """What to call the board. For a shipped map, `plain` of this is its name in `shipped_maps`."""
        if not self.map_format:
            return ""
        chosen: Map = vars(self)["map"]
        return chosen.headers["name"] if chosen else self.map_format.own_board.capitalize()

    def stages(self) -> list[Self]:
        """The expanding environment: from the smallest board up to this one."""
        return [self]

    def stored(self) -> dict[str, Any]:
        return {"game": self.game, **super().stored()}

    def __str__(self) -> str:
        return f"{self.title} · {self.variant()}"
