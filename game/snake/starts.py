"""Where snakes start. It loads no kernels, so that settings can use it."""

from typing import NamedTuple

from game.options.fields import Size

MOST_SEATS = 4
STEPS = ((0, -1), (-1, 0), (1, 0), (0, 1))  # x and y, by action
LEFT, RIGHT = 1, 2


class Start(NamedTuple):
    x: int  # of the head; the tail lies behind it
    y: int
    heading: int


def duel_size(size: Size, seats: int) -> Size:
    """Less a column or a row, where the board's symmetry would put starts on both chequerboard colours."""
    if seats == 2:
        return Size(size.width - (size.width + size.height) % 2, size.height)
    return Size(size.width - 1 + size.width % 2, size.height - 1 + size.height % 2)


def corner_starts(size: Size) -> list[Start]:
    """The first two are opposite each other."""
    right, bottom = size.width - 3, size.height - 2
    return [Start(2, 1, RIGHT), Start(right, bottom, LEFT), Start(right, 1, LEFT), Start(2, bottom, RIGHT)]
