"""Bomberman's maps as text. docs/arcade.md gives the format."""

from collections.abc import Container

from game.core.maps import MapFormat, RowError
from game.options.fields import Size

WALL, FLOOR, CRATE, MAYBE_CRATE = "#", ".", "x", "?"
POWER_UPS = "brk"  # in the order of `Item`
STARTS = "1234"
LOOKS = ("classic", "ice", "forest", "desert", "lava", "night")
SMALLEST, LARGEST = Size(5, 5), Size(13, 11)
FIRST_REACH = 2  # of a blast, before any power-up

Cell = tuple[int, int]


def without_border(rows: list[str]) -> list[str]:
    """The board's edge is always wall, so a map may draw it or leave it out."""
    edge = rows[0] + rows[-1] + "".join(row[0] + row[-1] for row in rows)
    if set(edge) == {WALL} and len(rows) > 2:
        return [row[1:-1] for row in rows[1:-1]]
    return rows


def _cells(rows: list[str], symbols: str) -> list[Cell]:
    return [(x, y) for y, row in enumerate(rows) for x, symbol in enumerate(row) if symbol in symbols]


def starts(rows: list[str]) -> list[Cell]:
    """In the order of their numbers."""
    return [cell for number in STARTS for cell in _cells(rows, number)]


def steps_from(sources: list[Cell], passable: Container[Cell]) -> dict[Cell, int]:
    """For each cell that can be walked to, the length of the walk."""
    steps = dict.fromkeys(sources, 0)
    queue = list(sources)
    for x, y in queue:
        for neighbour in ((x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)):
            if neighbour in passable and neighbour not in steps:
                steps[neighbour] = steps[x, y] + 1
                queue.append(neighbour)
    return steps


def _check_numbers(rows: list[str]) -> None:
    for index, number in enumerate(STARTS):
        cells = _cells(rows, number)
        if len(cells) > 1:
            raise RowError(cells[1][1], f"There is a second start for player {number}.")
        if not cells and (index < 2 or _cells(rows, STARTS[index:])):
            raise RowError(len(rows) - 1, f"The map ends with no start for player {number}. Mark a tile with {number}.")


def _check_starts(rows: list[str]) -> None:
    floor = set(_cells(rows, FLOOR + POWER_UPS + STARTS))
    joined = steps_from(starts(rows)[:1], floor | set(_cells(rows, CRATE + MAYBE_CRATE)))
    for number, (x, y) in enumerate(starts(rows), 1):
        if (x, y) not in joined:
            raise RowError(y, f"Walls cut player {number} off from player 1.")
        room = steps_from([(x, y)], floor)
        is_straight = all(cell[0] == x for cell in room) or all(cell[1] == y for cell in room)
        if is_straight and len(room) <= FIRST_REACH + 1:
            raise RowError(y, f"Player {number} has nowhere to hide from a first bomb. Clear a corner to step round.")


def _check(rows: list[str]) -> None:
    _check_numbers(rows)
    _check_starts(rows)


ARENAS = MapFormat(
    game="bomberman",
    symbols={
        FLOOR: "floor",
        WALL: "wall",
        CRATE: "crate",
        MAYBE_CRATE: "crate by chance",
        **dict(zip(POWER_UPS, ("extra bomb", "longer blast", "kick"), strict=True)),
        **{number: f"player {number}" for number in STARTS},
    },
    smallest=SMALLEST,
    largest=LARGEST,
    inside=without_border,
    check=_check,
    headers={"look": LOOKS},
    own_board="classic",
)
