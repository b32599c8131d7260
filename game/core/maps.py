"""Maps as people type them: header lines such as `name: Ice`, then a row of symbols for each row of tiles.

Settings hold a map's own text, on one line with `|` between its lines. So a replay, run or score carries its map, and
nothing that was stored names a file.
"""

import functools
import re
import unicodedata
from collections.abc import Callable, Container, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from game.options.errors import UserError, pick, plain
from game.options.fields import Document, Option, Size
from game.storage.folders import ASSETS
from game.storage.names import NAME_LIMIT, tidy_name

LINE_BREAK = "|"
TEXT_LIMIT = 20_000  # bytes
UNNAMED = "Custom"
Cell = tuple[int, int]  # x and y


def cells_of(rows: list[str], symbols: str) -> list[Cell]:
    return [(x, y) for y, row in enumerate(rows) for x, symbol in enumerate(row) if symbol in symbols]


def reachable(sources: list[Cell], passable: Container[Cell]) -> set[Cell]:
    """The cells that can be walked to."""
    reached = set(sources)
    queue = list(sources)
    for x, y in queue:
        for neighbour in ((x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)):
            if neighbour in passable and neighbour not in reached:
                reached.add(neighbour)
                queue.append(neighbour)
    return reached


class Map(Document):
    """A checked map in its tidy form. It is empty where the rule set lays out its own board."""

    @property
    def headers(self) -> dict[str, str]:
        return dict(line.split(": ", 1) for line in self.split(LINE_BREAK) if ":" in line)

    @property
    def rows(self) -> list[str]:
        return [line for line in self.split(LINE_BREAK) if line and ":" not in line]


class RowError(UserError):
    """A fault in a map's tiles. `row` counts from 0, and the message that people see gives the file's line."""

    def __init__(self, row: int, reason: str) -> None:
        super().__init__(reason)
        self.row = row


@dataclass(frozen=True, eq=False, kw_only=True)
class MapFormat:
    """What one game's maps may hold."""

    game: str  # its shipped maps are assets/maps/GAME/NAME.txt
    symbols: Mapping[str, str]  # each in lower case, with its meaning
    smallest: Size
    largest: Size
    check: Callable[[list[str]], object]  # is given a rectangle of known symbols, and raises `RowError`
    headers: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # beside `name`, each with its choices
    inside: Callable[[list[str]], list[str]] = list  # the rows less any border that the sizes leave out
    own_board: str = "none"  # the name that stands for no map

    def option(self, meaning: str) -> Any:
        """The `map` field of a game's settings."""
        return field(default="", metadata={"option": Option("", meaning, document=self)})

    @functools.cached_property
    def shipped(self) -> dict[str, Map]:
        paths = sorted((ASSETS / "maps" / self.game).glob("*.txt"))
        maps = {path.stem: self._read_file(path) for path in paths}
        for name, shipped in maps.items():
            shipped.short_name = name
        return maps

    def read_typed(self, given: object) -> Map:
        """A shipped map's name, a file's path, or a map's own text."""
        text = str(given).strip()
        if plain(text) in ("", "none", self.own_board) or _is_whole_map(text):
            return self.read_stored(text if _is_whole_map(text) else "")
        path = Path(text).expanduser()
        looks_like_path = path.suffix or len(path.parts) > 1 or path.is_file()
        if plain(text) in map(plain, self.shipped) or not looks_like_path:
            return self.shipped[pick(text, [self.own_board, *self.shipped], "map")]
        return self.read_stored(self._read_file(path))

    def read_stored(self, given: object) -> Map:
        """A map's own text, and nothing else."""
        return _known_map(self, str(given)) if given else Map()

    def _read_file(self, path: Path) -> Map:
        if not path.is_file():
            raise UserError(f"There is no map file '{path}'.")
        if path.stat().st_size > TEXT_LIMIT:
            raise UserError(f"'{path}' is too big for a map: the limit is {TEXT_LIMIT:,} bytes.")
        try:
            text = path.read_text(encoding="utf-8-sig")
        except UnicodeDecodeError:
            raise UserError(f"'{path}' is not UTF-8 text. Save it as that.") from None
        name = path.stem.replace(LINE_BREAK, " ")[:NAME_LIMIT]
        return self.parse(text.split("\n"), str(path), name)

    def parse(self, lines: list[str], source: str, name: str) -> Map:
        """`name` is the map's unless a header gives another."""
        headers = {"name": name}
        rows: list[str] = []
        line_numbers = []
        for number, typed in enumerate(lines, 1):
            line = typed.strip()
            try:
                if ":" in line:
                    key, value = self._header(line)
                    headers[key] = value
                elif line:
                    rows.append(self._row(line, rows))
                    line_numbers.append(number)
            except UserError as error:
                raise UserError(f"{source}, line {number}: {error}") from None
        if not rows:
            raise UserError(f"{source} has no rows of tiles. {self._legend()}")
        try:
            self._check_size(rows)
            self.check(rows)
        except RowError as error:
            raise UserError(f"{source}, line {line_numbers[error.row]}: {error}") from None
        header_lines = [f"{key}: {tidy_name(headers[key])}" for key in ("name", *self.headers) if key in headers]
        return Map(LINE_BREAK.join(header_lines + rows))

    def _header(self, line: str) -> tuple[str, str]:
        key, _, value = line.partition(":")
        key = pick(key.strip(), ["name", *self.headers], "header")
        if key == "name":
            return key, tidy_name(value.replace(LINE_BREAK, " "))
        return key, pick(value.strip(), self.headers[key], key)

    def _row(self, line: str, above: list[str]) -> str:
        row = unicodedata.normalize("NFKC", line).lower()  # which also undoes an editor's "…" for three dots
        for column, symbol in enumerate(row, 1):
            if symbol not in self.symbols:
                raise UserError(f"{symbol!r} in column {column} is not a tile. {self._legend()}")
        if above and len(row) != len(above[0]):
            raise UserError(f"This row has {len(row)} tiles, and the first has {len(above[0])}.")
        return row

    def _check_size(self, rows: list[str]) -> None:
        inside = self.inside(rows)
        size = Size(len(inside[0]), len(inside))
        if not (size.holds(self.smallest) and self.largest.holds(size)):
            row = self.largest.height if size.height > self.largest.height else 0
            raise RowError(row, f"The map is {size}, and must be from {self.smallest} to {self.largest}.")

    def _legend(self) -> str:
        return f"Use {', '.join(f'{symbol} ({meaning})' for symbol, meaning in self.symbols.items())}."


def _is_whole_map(text: str) -> bool:
    return LINE_BREAK in text or "\n" in text


@functools.lru_cache(maxsize=256)
def _known_map(form: MapFormat, text: str) -> Map:
    """With its short name if it is a shipped one. Settings are made often, and each checks its map."""
    if len(text) > TEXT_LIMIT:
        raise UserError(f"The map is too big: the limit is {TEXT_LIMIT:,} characters.")
    tidy = form.parse(re.split(r"[|\n]", text), "The map", UNNAMED)
    return next((shipped for shipped in form.shipped.values() if shipped == tidy), tidy)
