"""A map while it is being drawn, when it need not yet be one that can be played."""

import dataclasses
import functools
from dataclasses import dataclass
from pathlib import Path

from game.core.maps import LINE_BREAK, Map, MapFormat, RowError
from game.options.fields import Size
from game.storage.folders import ASSETS

Cell = tuple[int, int]

# For each image of a cell, whether it is flipped left to right, and whether top to bottom.
MIRRORS = {
    "off": ((False, False),),
    "left and right": ((False, False), (True, False)),
    "top and bottom": ((False, False), (False, True)),
    "half turn": ((False, False), (True, True)),
    "four ways": ((False, False), (True, True), (True, False), (False, True)),
}


@functools.cache
def _without_checks(form: MapFormat) -> MapFormat:
    return dataclasses.replace(form, check=lambda rows: None)


def read_unchecked(form: MapFormat, path: Path) -> Map:
    """Any rectangle of the game's tiles."""
    return _without_checks(form).read_typed(path)


def blank_map(form: MapFormat) -> Map:
    return read_unchecked(form, ASSETS / "editor" / f"{form.game}.txt")


@dataclass(frozen=True)
class Drawing:
    rows: tuple[str, ...]
    headers: dict[str, str]  # all but the name


class Sketch:
    def __init__(self, form: MapFormat, start: Map) -> None:
        self.form = form
        headers = {key: value for key, value in start.headers.items() if key != "name"}
        self.drawing = Drawing(tuple(start.rows), headers)
        self.mirror = "off"
        by_meaning = {meaning: symbol for symbol, meaning in form.symbols.items()}
        self.floor = by_meaning["floor"]
        self.wall = by_meaning["wall"]
        self.starts = [symbol for symbol in form.symbols if symbol.isdecimal()]
        self._earlier: list[Drawing] = []
        self._undone: list[Drawing] = []
        self._in_stroke = False

    @property
    def rows(self) -> tuple[str, ...]:
        return self.drawing.rows

    @property
    def size(self) -> Size:
        return Size(len(self.rows[0]), len(self.rows))

    def header(self, key: str) -> str:
        return self.drawing.headers.get(key, self.form.headers[key][0])

    def fault(self) -> RowError | None:
        """Why the game's reader would refuse it."""
        try:
            self.form.check(list(self.rows))
        except RowError as error:
            return error
        return None

    def lines(self, name: str) -> list[str]:
        return [f"{key}: {value}" for key, value in {"name": name, **self.drawing.headers}.items()] + list(self.rows)

    def as_map(self, name: str) -> Map:
        return self.form.read_stored(LINE_BREAK.join(self.lines(name)))

    def _change(self, drawing: Drawing, is_stroke: bool = False) -> None:
        if drawing == self.drawing:
            return
        if not (is_stroke and self._in_stroke):
            self._earlier.append(self.drawing)
        self._in_stroke = is_stroke
        self._undone.clear()
        self.drawing = drawing

    def end_stroke(self) -> None:
        """All that was painted since the last call is undone together."""
        self._in_stroke = False

    def undo_stroke(self) -> None:
        """Takes back the stroke that is under way, if one is."""
        if self._in_stroke:
            self.undo()

    def undo(self) -> None:
        self._step(self._earlier, self._undone)

    def redo(self) -> None:
        self._step(self._undone, self._earlier)

    def _step(self, source: list[Drawing], target: list[Drawing]) -> None:
        self.end_stroke()
        if source:
            target.append(self.drawing)
            self.drawing = source.pop()

    def images(self, cell: Cell) -> list[Cell]:
        """The cell itself, then its reflections."""
        x, y = cell
        width, height = self.size
        flips = MIRRORS[self.mirror]
        return [(width - 1 - x if flip_x else x, height - 1 - y if flip_y else y) for flip_x, flip_y in flips]

    def paint(self, cell: Cell, symbol: str) -> None:
        """A start moves here from where it was, and its reflections are the other players'."""
        placed: dict[Cell, str] = {}
        for number, image in enumerate(self.images(cell)):
            if symbol in self.starts:
                placed.setdefault(image, self.starts[self.starts.index(symbol) ^ number])
            else:
                placed[image] = symbol
        lifted = {ord(start): self.floor for start in self.starts if start in placed.values()}
        rows = [row.translate(lifted) for row in self.rows]
        for (x, y), tile in placed.items():
            rows[y] = rows[y][:x] + tile + rows[y][x + 1 :]
        self._change(dataclasses.replace(self.drawing, rows=tuple(rows)), is_stroke=True)

    def set_header(self, key: str, value: str) -> None:
        self._change(dataclasses.replace(self.drawing, headers=self.drawing.headers | {key: value}))

    def _widened(self, rows: tuple[str, ...], width: int) -> tuple[str, ...]:
        """A row that is all wall stays so."""
        widened = []
        for row in rows:
            kept = min(len(row), width)
            filler = self.wall if set(row) == {self.wall} else self.floor
            widened.append(row[: (kept + 1) // 2] + filler * (width - kept) + row[len(row) - kept // 2 :])
        return tuple(widened)

    def resize(self, size: Size) -> None:
        """Rows and columns come and go in the middle, so that the border and the corners stay."""
        if size.holds(self.form.smallest) and self.form.largest.holds(size):
            columns = _transposed(self._widened(self.rows, size.width))
            rows = _transposed(self._widened(columns, size.height))
            self._change(dataclasses.replace(self.drawing, rows=rows))


def _transposed(rows: tuple[str, ...]) -> tuple[str, ...]:
    return tuple("".join(column) for column in zip(*rows, strict=True))


def cells_between(start: Cell, end: Cell) -> list[Cell]:
    """With both ends, so that a quick drag leaves no gaps."""
    dx = end[0] - start[0]
    dy = end[1] - start[1]
    steps = max(abs(dx), abs(dy), 1)
    return [(start[0] + round(dx * step / steps), start[1] + round(dy * step / steps)) for step in range(steps + 1)]
