"""Sets of cells as bits, so that a search takes one step from all of its cells at once.

A set is three words of four rows each. The unused columns at the end of a row keep rows from running together.
"""

from typing import Any, TypeAlias

import numpy as np

from game.bomberman.state import COLUMNS, ROWS, Action
from game.core.bits import count_bits, gather_bits
from game.core.kernel import Array, inner_kernel

Cells: TypeAlias = tuple[Any, Any, Any]
_U = np.uint64
NOWHERE = (_U(0), _U(0), _U(0))
_ONE, _ROW, _THREE_ROWS = _U(1), _U(COLUMNS), _U(3 * COLUMNS)
EVERYWHERE = (~_U(0), ~_U(0), ~_U(0) >> _ROW)  # all eleven rows
ANY = 127  # the bits of any value but 0
_EIGHTS = ROWS * COLUMNS // 8


@inner_kernel
def where(grid: Array, bits: int) -> Cells:
    """The cells of a grid whose value shares a bit with `bits`, which is below 128."""
    eights = grid.view(np.uint64)
    return gather_bits(eights, 0, 8, bits), gather_bits(eights, 8, 16, bits), gather_bits(eights, 16, _EIGHTS, bits)


@inner_kernel
def only(x: int, y: int) -> Cells:
    bit = _ONE << _U((y & 3) * COLUMNS + x)
    return bit * _U(y >> 2 == 0), bit * _U(y >> 2 == 1), bit * _U(y >> 2 == 2)


@inner_kernel
def either(a: Cells, b: Cells) -> Cells:
    return a[0] | b[0], a[1] | b[1], a[2] | b[2]


@inner_kernel
def both(a: Cells, b: Cells) -> Cells:
    return a[0] & b[0], a[1] & b[1], a[2] & b[2]


@inner_kernel
def without(a: Cells, b: Cells) -> Cells:
    return a[0] & ~b[0], a[1] & ~b[1], a[2] & ~b[2]


@inner_kernel
def any_of(a: Cells) -> bool:
    return bool(a[0] | a[1] | a[2])


@inner_kernel
def has(a: Cells, x: int, y: int) -> bool:
    return any_of(both(a, only(x, y)))


@inner_kernel
def count(a: Cells) -> int:
    return count_bits(a[0]) + count_bits(a[1]) + count_bits(a[2])


@inner_kernel
def moved(a: Cells, move: int) -> Cells:
    if move == Action.LEFT:
        return a[0] >> _ONE, a[1] >> _ONE, a[2] >> _ONE
    if move == Action.RIGHT:
        return a[0] << _ONE, a[1] << _ONE, a[2] << _ONE
    if move == Action.UP:
        return a[0] >> _ROW | a[1] << _THREE_ROWS, a[1] >> _ROW | a[2] << _THREE_ROWS, a[2] >> _ROW
    return a[0] << _ROW, a[1] << _ROW | a[0] >> _THREE_ROWS, a[2] << _ROW | a[1] >> _THREE_ROWS


@inner_kernel
def beside(a: Cells) -> Cells:
    """May spill off the board, so meet it with cells that are on it."""
    across = either(moved(a, Action.LEFT.value), moved(a, Action.RIGHT.value))
    return either(across, either(moved(a, Action.UP.value), moved(a, Action.DOWN.value)))


@inner_kernel
def get(sets: Array, index: int) -> Cells:
    return sets[index, 0], sets[index, 1], sets[index, 2]


@inner_kernel
def put(sets: Array, index: int, cells: Cells) -> None:
    sets[index, 0], sets[index, 1], sets[index, 2] = cells
