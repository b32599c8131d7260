"""The thesis's perceptron and its gradient step, written so that a turn costs only what changed in it.

A step adds x ⊗ d to the first layer, and few inputs change from one turn to the next. So the steps d are summed in
`owed`, the true weights of input i are `first[i] + x[i] * owed`, and a row is touched only when its input changes.
The result is that of plain gradient descent.
"""

import math
from typing import Any

import numpy as np

from game.core.bits import gather_bits, lowest_bit, without_lowest_bit
from game.core.kernel import Array, vector_kernel

LINE = 16  # floats in a cache line
WORD = 64


class Perceptron:
    """The fields of `perceptron_type`, whose sizes depend on the network's."""

    first: Array  # weights, by input and unit, less what is owed
    first_bias: Array
    second: Array  # weights, by output and unit
    second_bias: Array
    real: Array  # 1 for each unit, or 0 for padding
    owed: Array
    sums: Array  # what each unit's sigmoid is given
    # For the state s, and for the next one
    x: Array
    hidden: Array
    out: Array
    next_x: Array
    next_hidden: Array
    next_out: Array
    errors: Array  # by output
    # Which inputs differ between the two
    differs: Array
    changed: Array
    changes: int


def perceptron_type(inputs: int, hidden: int, outputs: int) -> np.dtype[Any]:
    """The sizes are part of the type, so every loop is compiled for its exact length.

    The hidden layer is padded to whole cache lines with units that are held at 0.
    """
    units = math.ceil(hidden / LINE) * LINE
    slots = math.ceil(inputs / WORD) * WORD
    f = np.float32
    return np.dtype(
        [
            ("first", f, (inputs, units)), ("first_bias", f, units), ("second", f, (outputs, units)),
            ("real", f, units),
            ("owed", f, units), ("sums", f, units), ("hidden", f, units), ("next_hidden", f, units),
            ("x", f, slots), ("next_x", f, slots), ("differs", np.uint8, slots),
            ("changed", np.int32, inputs), ("changes", np.int32),
            ("second_bias", f, outputs), ("out", f, outputs), ("next_out", f, outputs), ("errors", f, outputs),
        ]
    )  # fmt: skip


def new_perceptron(inputs: int, hidden: int, outputs: int) -> Array:
    """An array of one, starting on a cache line."""
    kind = perceptron_type(inputs, hidden, outputs)
    space = np.zeros(kind.itemsize + 4 * LINE, np.uint8)
    start = -space.ctypes.data % (4 * LINE)
    net = space[start : start + kind.itemsize].view(kind)
    net["real"][0, :hidden] = 1
    return net


def weights_of(net: Array) -> dict[str, Array]:
    """Live views, in torch's layout. They are the true weights between games."""
    hidden = int(net["real"].sum())
    return {"0.weight": net["first"][0, :, :hidden].T, "0.bias": net["first_bias"][0, :hidden],
            "1.weight": net["second"][0, :, :hidden], "1.bias": net["second_bias"][0]}  # fmt: skip


@vector_kernel
def sigmoid(z: np.float32) -> np.float32:
    """With e^−z as (e^(−z/16))^16 by a Padé approximant, since the library's exp does not vectorise."""
    f = np.float32
    u = min(max(z, f(-24)), f(24)) * f(1 / 16)
    square = u * u
    even = f(1) + square * (f(3 / 28) + square * f(1 / 1680))
    odd = u * (f(1 / 2) + square * f(1 / 84))
    rising, falling = even + odd, even - odd
    for _ in range(4):
        rising, falling = rising * rising, falling * falling
    return f(rising / (rising + falling))


@vector_kernel
def forward(net: Perceptron, hidden: Array, out: Array) -> None:
    """From the hidden layer's sums on."""
    for unit in range(len(net.sums)):
        hidden[unit] = sigmoid(net.sums[unit]) * net.real[unit]
    for output in range(len(net.out)):
        total = np.float32(0)
        for unit in range(len(net.sums)):
            total += net.second[output, unit] * hidden[unit]
        out[output] = total + net.second_bias[output]


@vector_kernel
def list_changes(net: Perceptron) -> None:
    """Flags each input that differs in a byte, gathers 64 flags into the bits of a word, and visits the set bits."""
    for i in range(len(net.x)):
        net.differs[i] = net.next_x[i] != net.x[i]
    changes = 0
    for word in range(len(net.x) // WORD):
        bits = gather_bits(net.differs.view(np.uint64), 8 * word, 8 * word + 8, 1)
        while bits:
            net.changed[changes] = word * WORD + lowest_bit(bits)
            changes += 1
            bits = without_lowest_bit(bits)
    net.changes = changes


@vector_kernel
def forward_next(net: Perceptron) -> None:
    """Moves the hidden sums from `x` to `next_x`, and gives `next_out` under the present weights."""
    list_changes(net)
    for change in range(net.changes):
        i = net.changed[change]
        was = net.x[i]
        by = net.next_x[i] - was
        for unit in range(len(net.sums)):
            net.sums[unit] += by * (net.first[i, unit] + was * net.owed[unit])
    forward(net, net.next_hidden, net.next_out)


@vector_kernel
def gradient_step(net: Perceptron, rate: np.float32) -> None:
    """One gradient step on ½ Σ errors² at `x`. The sums, already moved on to `next_x`, follow the new weights."""
    overlap = np.float32(1)  # x · next_x, and 1 for the bias
    for i in range(len(net.x)):
        overlap += net.x[i] * net.next_x[i]
    for output in range(len(net.out)):
        output_step = rate * net.errors[output]
        if output_step != 0:
            for unit in range(len(net.sums)):
                hidden = net.hidden[unit]
                step = output_step * net.second[output, unit] * hidden * (np.float32(1) - hidden)
                net.owed[unit] += step
                net.sums[unit] += overlap * step
                net.second[output, unit] += output_step * hidden
            net.second_bias[output] += output_step
            net.errors[output] = 0


@vector_kernel
def move_to_next(net: Perceptron) -> None:
    """Makes `next_x` the present input, with the true weights unchanged, and gives `out`."""
    for change in range(net.changes):
        i = net.changed[change]
        by = net.next_x[i] - net.x[i]
        net.x[i] = net.next_x[i]
        for unit in range(len(net.sums)):
            net.first[i, unit] -= by * net.owed[unit]
    forward(net, net.hidden, net.out)


@vector_kernel
def flush_updates(net: Perceptron) -> None:
    """Adds all that is owed and clears the input, so that `first` and `first_bias` are the true weights."""
    for i in range(len(net.first)):
        was = net.x[i]
        net.x[i] = 0
        if was != 0:
            for unit in range(len(net.sums)):
                net.first[i, unit] += was * net.owed[unit]
    for unit in range(len(net.sums)):
        net.first_bias[unit] += net.owed[unit]
        net.sums[unit] = net.first_bias[unit]
        net.owed[unit] = 0
