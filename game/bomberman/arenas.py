"""Bomberman's maps as text. docs/arcade.md gives the format."""

from game.core.maps import Cell, MapFormat, RowError, cells_of, reachable
from game.options.fields import Size

WALL, FLOOR, CRATE, MAYBE_CRATE = "#", ".", "x", "?"
POWER_UPS = "brk"  # in the order of `Item`
STARTS = "1234"
LOOKS = ("classic", "ice", "forest", "desert", "lava", "night")
SMALLEST, LARGEST = Size(5, 5), Size(13, 11)
FIRST_REACH = 2  # of a blast, before any power-up


def without_border(rows: list[str]) -> list[str]:
    """The board's edge is always wall, so a map may draw it or leave it out."""
    edge = rows[0] + rows[-1] + "".join(row[0] + row[-1] for row in rows)
    if set(edge) == {WALL} and len(rows) > 2:
        return [row[1:-1] for row in rows[1:-1]]
    return rows


def starts(rows: list[str]) -> list[Cell]:
    """In the order of their numbers."""
    return [cell for number in STARTS for cell in cells_of(rows, number)]


def _check_numbers(rows: list[str]) -> None:
    for index, number in enumerate(STARTS):
        cells = cells_of(rows, number)
        if len(cells) > 1:
            raise RowError(cells[1][1], f"There is a second start for player {number}.")
        if not cells and (index < 2 or cells_of(rows, STARTS[index:])):
            raise RowError(len(rows) - 1, f"The map ends with no start for player {number}. Mark a tile with {number}.")


def _check_starts(rows: list[str]) -> None:
    floor = set(cells_of(rows, FLOOR + POWER_UPS + STARTS))
    joined = reachable(starts(rows)[:1], floor | set(cells_of(rows, CRATE + MAYBE_CRATE)))
    for number, (x, y) in enumerate(starts(rows), 1):
        if (x, y) not in joined:
            raise RowError(y, f"Walls cut player {number} off from player 1.")
        room = reachable([(x, y)], floor)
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
