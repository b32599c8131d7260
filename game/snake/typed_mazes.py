"""Mazes as people type them. docs/snake.md describes the format."""

import itertools

from game.core.maps import MapFormat, RowError, cells_of, reachable
from game.options.fields import Size
from game.snake.starts import STEPS, Start

SMALLEST, LARGEST = Size(6, 5), Size(64, 48)
WALL, FLOOR = "#", "."
SEAT_SYMBOLS = "1234"


def _start(rows: list[str], x: int, y: int) -> Start:
    """Facing the longest clear road that has floor behind it for the tail."""

    def road(heading: int) -> int:
        dx, dy = STEPS[heading]
        return next(steps for steps in itertools.count(1) if rows[y + steps * dy][x + steps * dx] != FLOOR) - 1

    headings = [heading for heading, (dx, dy) in enumerate(STEPS) if rows[y - dy][x - dx] == FLOOR and road(heading)]
    if not headings:
        raise RowError(y, f"Start {rows[y][x]} needs floor on two opposite sides: behind it and ahead of it.")
    return Start(x, y, max(headings, key=road))


def typed_starts(rows: list[str]) -> list[Start]:
    return [_start(rows, x, y) for symbol in SEAT_SYMBOLS for x, y in cells_of(rows, symbol)]


def wall_bits(rows: list[str]) -> list[int]:
    """A word for each row of the largest board, with a bit for each column."""
    words = [sum(1 << x for x, symbol in enumerate(row) if symbol == WALL) for row in rows]
    return words + [0] * (LARGEST.height - len(rows))


def _check_border(rows: list[str]) -> None:
    for y, row in enumerate(rows):
        border = row if y in (0, len(rows) - 1) else row[0] + row[-1]
        if set(border) != {WALL}:
            raise RowError(y, f"A maze needs a border of {WALL} all the way round.")


def _check_numbering(rows: list[str]) -> None:
    places = {symbol: cells_of(rows, symbol) for symbol in SEAT_SYMBOLS}
    if not places["1"]:
        raise RowError(0, "The maze has no start. Put a 1 where the first snake's head goes.")
    for symbol, found in places.items():
        if len(found) > 1:
            raise RowError(found[1][1], f"There is more than one start {symbol}.")
    for earlier, later in itertools.pairwise(SEAT_SYMBOLS):
        if places[later] and not places[earlier]:
            raise RowError(places[later][0][1], f"There is a start {later}, but no start {earlier}.")


def _check(rows: list[str]) -> None:
    _check_border(rows)
    _check_numbering(rows)
    first, *others = typed_starts(rows)
    joined = reachable([(first.x, first.y)], set(cells_of(rows, FLOOR + SEAT_SYMBOLS)))
    for number, start in enumerate(others, 2):
        if (start.x, start.y) not in joined:
            raise RowError(start.y, f"No way leads from start 1 to start {number}.")
        if (start.x + start.y + first.x + first.y) % 2:
            raise RowError(
                start.y, f"Move start {number} by one tile. On this chequerboard colour it can never meet 1 head on."
            )
    for one, other in itertools.combinations((first, *others), 2):
        if abs(one.x - other.x) + abs(one.y - other.y) <= 2:
            raise RowError(other.y, "Two starts are too close: they must be at least four steps apart.")


TYPED_MAZES = MapFormat(
    game="snake",
    symbols={WALL: "wall", FLOOR: "floor", **{symbol: f"start {symbol}" for symbol in SEAT_SYMBOLS}},
    smallest=SMALLEST,
    largest=LARGEST,
    check=_check,
    own_board="random",
)
