"""Small inner kernels on words of bits, and on rows of numbers."""

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from game.core.kernel import Array, inner_kernel

_U = np.uint64


@inner_kernel
def gather_bits(eights: Array, start: int, stop: int, bits: int) -> np.uint64:
    """A bit for each byte of `eights[start:stop]` that shares a bit with `bits`, which is below 128.

    Adding 127 carries any set bit to the top of its byte, and one product gathers the eight tops.
    """
    gathered = _U(0)
    each = _U(0x0101010101010101)
    for eight in range(start, stop):
        flags = ((eights.flat[eight] & each * _U(bits)) + each * _U(127)) >> _U(7) & each
        gathered |= (flags * _U(0x0102040810204080)) >> _U(56) << _U(8 * (eight - start))
    return gathered


@inner_kernel
def lowest_bit(word: np.uint64) -> int:
    """Its position. The word must not be 0."""
    return int(np.int64(trailing_zeros(word)))


@inner_kernel
def without_lowest_bit(word: np.uint64) -> np.uint64:
    return word & word - _U(1)


@inner_kernel
def count_bits(word: np.uint64) -> int:
    total = 0
    while word:
        word = without_lowest_bit(word)
        total += 1
    return total


@inner_kernel
def clear(values: Array) -> None:
    """Compiles far sooner than `values[:] = 0`."""
    for index in range(len(values)):
        values[index] = 0
