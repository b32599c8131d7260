"""How the training loop calls a user's exploration method: by address, so that the loop is not compiled again."""

from typing import Annotated, Any

import numpy as np
from numba import types
from numba.core.cgutils import ir
from numba.extending import intrinsic

from ai.learners.qlearning.perceptron import Perceptron
from game.bomberman.state import ACTIONS
from game.core.kernel import Array, inner_kernel
from game.core.records import Bool, Float, Int64, record_dtype

CHANNELS, SIDE = 4, 7  # of the thesis's encoding; constants, so that its loops are compiled for their exact length
INPUTS = CHANNELS * SIDE * SIDE


class Hook:
    """What the loop and the method share. The method's own fields follow these, unseen by the loop."""

    address: Int64  # of the compiled method; 0 for a built-in one
    calls: Int64
    action: Int64  # the last that it returned
    turn: Int64
    delta: Float
    outputs: Annotated[Array, "f4", 2 * ACTIONS]
    inputs: Annotated[Array, "f4", INPUTS]
    failed: Bool


HOOK = record_dtype(Hook)


@intrinsic  # type: ignore[untyped-decorator]
def _call(typing_context: Any, address: Any, hook: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        kind = ir.FunctionType(ir.IntType(64), [arguments[1].type])
        return builder.call(builder.inttoptr(arguments[0], kind.as_pointer()), [arguments[1]])

    return types.int64(address, hook), build


@inner_kernel
def ask_method(hook: Hook, net: Perceptron, turn: int) -> int:
    """Sets `hook.failed` unless the answer is an action."""
    for output in range(len(net.out)):
        hook.outputs[output] = net.out[output]
    for i in range(INPUTS):
        hook.inputs[i] = net.x[i]
    hook.turn = turn
    hook.calls += 1
    hook.action = _call(hook.address, hook)
    hook.failed = not 0 <= hook.action < ACTIONS
    return hook.action


def no_hook() -> Array:
    return np.zeros(1, HOOK)
