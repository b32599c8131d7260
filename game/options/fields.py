"""Settings that describe themselves, so that flags, forms and saved files all read them the same way."""

import dataclasses
import functools
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol, Self

from game.options.errors import UserError, pick, plain
from game.options.numbers import is_ambiguous_count, parse_number


class Size(NamedTuple):
    width: int
    height: int

    def __str__(self) -> str:
        return f"{self.width}x{self.height}"

    def holds(self, other: "Size") -> bool:
        return other.width <= self.width and other.height <= self.height


class Document(str):
    """A setting's value that is a file's whole text, and that people may know by a name."""

    short_name = ""


class DocumentFormat(Protocol):
    def read_typed(self, given: object) -> Document:
        """From its name, its path or its text."""

    def read_stored(self, given: object) -> Document:
        """From its text alone, so that no stored file can make the program read another."""


@dataclass(frozen=True)
class Option:
    """One setting. Its default's type is its type."""

    default: Any
    meaning: str
    low: Any = None
    high: Any = None
    choices: tuple[str, ...] = ()
    paper: bool = False  # the default is the paper's own value
    before: Any = None  # what files from before this option existed mean, if not the default
    document: DocumentFormat | None = None

    def read(self, name: str, given: object) -> Any:
        """The value that typed or stored `given` stands for."""
        is_number = type(given) in (int, float) and type(given) is type(self.default)
        if is_number and self.low <= given <= self.high:
            return given  # as most stored values are, which keeps a list of hundreds of runs quick
        name = name.replace("_", "-")
        if self.document:
            return self.document.read_typed(given)
        if self.choices:
            return pick(str(given), self.choices, name)
        if isinstance(self.default, bool):
            return pick(show(given), ("on", "off"), f"value for {name} called") == "on"
        if isinstance(self.default, str):
            return str(given).strip()
        if isinstance(self.default, Size):
            return self._size(name, given)
        if isinstance(self.default, tuple):
            parts = given if isinstance(given, list | tuple) else str(given).split(",")
            return tuple(str(part).strip() for part in parts if str(part).strip())
        return self._number(name, given)

    def _size(self, name: str, given: object) -> Size:
        text = "x".join(map(str, given)) if isinstance(given, tuple | list) else plain(str(given))
        if sides := re.fullmatch(r"(\d{1,9})-?[x×*]-?(\d{1,9})", text):
            size = Size(int(sides[1]), int(sides[2]))
            if size.holds(self.low) and self.high.holds(size):
                return size
        raise UserError(f"{name} must be WIDTHxHEIGHT from {self.low} to {self.high}, not '{given}'.")

    def _number(self, name: str, given: object) -> float:
        whole = isinstance(self.default, int)
        if whole and isinstance(given, str) and is_ambiguous_count(given):
            raise UserError(f"{name} '{given}' is ambiguous: the dot may mark thousands or decimals. Leave it out.")
        try:
            number = parse_number(str(given))
            if self.low <= number <= self.high and (not whole or number == int(number)):
                return int(number) if whole else float(number)
        except ValueError:
            pass
        kind = "a whole number" if whole else "a number"
        raise UserError(f"{name} must be {kind} from {self.low:,} to {self.high:,}, not '{given}'.")


def option(
    default: Any,
    meaning: str,
    low: Any = None,
    high: Any = None,
    choices: tuple[str, ...] = (),
    paper: bool = False,
    before: Any = None,
) -> Any:
    """A field of an `Options` dataclass."""
    return dataclasses.field(
        default=default, metadata={"option": Option(default, meaning, low, high, choices, paper, before)}
    )


def show(value: object) -> str:
    """A value as a person would type it."""
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, Document) and value.short_name:
        return value.short_name
    if isinstance(value, float):
        return f"{value:.12g}"
    if isinstance(value, tuple) and not isinstance(value, Size):
        return ", ".join(value)
    return str(value)


@dataclass(frozen=True)
class Options:
    """A dataclass of `option` fields. Every instance holds clean, checked values."""

    def __post_init__(self) -> None:
        for name, field in self.options().items():
            object.__setattr__(self, name, field.read(name, getattr(self, name)))

    @classmethod
    @functools.cache
    def options(cls) -> dict[str, Option]:
        return {field.name: field.metadata["option"] for field in dataclasses.fields(cls)}

    @classmethod
    def of(cls, values: Mapping[str, Any]) -> Self:
        return cls(**{pick(name, cls.options(), "setting"): value for name, value in values.items()})

    @classmethod
    def from_stored(cls, stored: Mapping[str, Any]) -> Self:
        """The reverse of `stored`, for a file of any age."""
        earlier = {name: field.before for name, field in cls.options().items() if field.before is not None}
        values = earlier | {pick(name, cls.options(), "setting"): value for name, value in stored.items()}
        for name, field in cls.options().items():
            if field.document and name in values:
                values[name] = field.document.read_stored(values[name])
        return cls(**values)

    def unused(self, context: Any) -> dict[str, str]:
        """The options that would have no effect in `context`, each with the reason. Typing their flags is refused."""
        return {}

    def but(self, **changes: Any) -> Self:
        return dataclasses.replace(self, **changes)

    def stored(self) -> dict[str, Any]:
        """The values as JSON holds them."""
        return {name: str(value) if isinstance(value, Size | Document) else value for name, value in vars(self).items()}


SEED = Option(0, "The same seed gives the same result.", 0, 2**48 - 1)
CORES = Option(0, "Processes to use. 0 takes every core.", 0, 1024)
