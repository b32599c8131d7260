"""Runs the user's file, and compiles its function for the training loop to call."""

import functools
import inspect
import random
from typing import Any

import numba
import numpy as np

from ai.learners.qlearning.hook import CHANNELS, HOOK, INPUTS, SIDE
from ai.learners.qlearning.own_method import faults
from ai.learners.qlearning.own_method.source import FUNCTION, SETTINGS, inputs_of, mistake, mistake_in_function
from ai.learners.user_code import UserCode
from game.bomberman.state import ACTIONS
from game.core.kernel import Array
from game.options.errors import UserError

MEMORY = "MEMORY"
MEMORY_LIMIT = 64_000_000  # bytes; it is saved with every checkpoint
RAISED = -(2**63)  # in place of an action

# Each input, as an expression over the record `shared`. It reads the same compiled or not.
EXPRESSIONS = {
    "q": f"shared['outputs'][:{ACTIONS}]",
    "error_ranges": f"shared['outputs'][{ACTIONS}:]",
    "observation": f"shared['inputs'][:].reshape({CHANNELS}, {SIDE}, {SIDE})",
    "state": "state_number(shared['inputs'][:])",
    "memory": "shared['memory'][:]",
    "errors": "shared['errors'][: shared['error_count']]",
} | {name: f"shared['{name}']" for name in ("progress", "generation", "generations", "turn", "delta", *SETTINGS)}
OWN_FIELDS = [
    ("seed", "i8"),
    ("generation", "i8"),
    ("generations", "i8"),
    ("progress", "f8"),
    ("errors", "f8", 2),
    ("error_count", "i8"),
    *((name, "f8") for name in SETTINGS),
]
SEEDED = -1  # in place of a seed that has been used
MULTIPLIERS = np.random.PCG64(0).random_raw(INPUTS).astype(np.uint32)


def state_number(inputs: Array) -> int:
    """A hash of the observation, from 0 to 2³² − 1."""
    bits = inputs.view(np.uint32)
    total = np.uint32(0)
    for i in range(INPUTS):
        total = np.uint32(total + np.uint32((bits[i] >> np.uint32(16)) * MULTIPLIERS[i]))  # the low bits are mostly 0
    return np.int64(total ^ total >> np.uint32(16))  # type: ignore[return-value]


def _run_file(code: UserCode) -> dict[str, Any]:
    if not code.is_allowed:
        raise mistake(code, None, "only a file that is named on the command line is run")
    names: dict[str, Any] = {"__name__": "exploration"}
    try:
        exec(compile(code.source, code.name, "exec"), names)
    except (Exception, SystemExit) as error:
        raise faults.raised(code, error) from None
    return names


def _first_memory(code: UserCode, names: dict[str, Any]) -> Array:
    if "memory" not in inputs_of(code):
        return np.zeros(1)
    memory = names.get(MEMORY)
    if not isinstance(memory, np.ndarray) or memory.dtype.kind not in "biuf" or not memory.ndim or not memory.size:
        example = f"`{MEMORY} = np.zeros((1000, 6))`"
        raise mistake_in_function(code, f"`memory` needs an array to start from, such as {example}")
    if memory.nbytes > MEMORY_LIMIT:
        raise mistake(code, None, f"{MEMORY} has {memory.nbytes:,} bytes, and the limit is {MEMORY_LIMIT:,}")
    return memory


def _caller(code: UserCode, function: Any, hash_inputs: Any) -> Any:
    """Takes the shared record, and gives the function the inputs that it asks for."""
    arguments = ", ".join(EXPRESSIONS[name] for name in inputs_of(code))
    return eval(f"lambda shared: function({arguments})", {"function": function, "state_number": hash_inputs})


class Program:
    """The file, compiled. It holds nothing that changes in a run."""

    def __init__(self, code: UserCode) -> None:
        self.code = code
        names = _run_file(code)
        self.memory = _first_memory(code, names)
        hook_fields = [(name, HOOK[name]) for name in HOOK.names or ()]
        memory_field = ("memory", self.memory.dtype, self.memory.shape)
        self.record = np.dtype([*hook_fields, *OWN_FIELDS, memory_field], align=True)
        self.entry = self._compile(names)

    def _compile(self, names: dict[str, Any]) -> Any:
        """Every function in the file is compiled, with its indices checked."""
        for name, value in list(names.items()):
            function = getattr(value, "py_func", value)
            if inspect.isfunction(function) and function.__globals__ is names:
                names[name] = numba.njit(function, boundscheck=True, error_model="numpy", forceinline=True)
        record = numba.from_dtype(self.record)
        call = numba.njit(_caller(self.code, names[FUNCTION], numba.njit(state_number)), forceinline=True)
        try:
            call.compile((record,))
        except Exception as error:  # numba raises many kinds
            raise self.fault_in(self.new_record()) or faults.not_compiled(self.code, error) from None
        returned = call.nopython_signatures[0].return_type
        if isinstance(returned, numba.types.Optional | numba.types.NoneType):
            raise faults.not_an_action(self.code, "None", ACTIONS)
        if not isinstance(returned, numba.types.Integer):
            raise faults.not_an_action(self.code, returned, ACTIONS)

        def entry(shared: Any) -> Any:
            if shared.seed != SEEDED:  # these are numba's own streams, apart from Python's
                random.seed(shared.seed)
                np.random.seed(shared.seed ^ 1)  # noqa: NPY002
                shared.seed = SEEDED
            try:
                return np.int64(call(shared))
            except Exception:
                return RAISED

        return numba.cfunc(numba.int64(record))(entry)

    def new_record(self) -> Array:
        shared = np.zeros(1, self.record)
        shared["memory"] = self.memory
        shared["generations"] = 1
        return shared

    def fault_in(self, shared: Array) -> UserError | None:
        """What Python makes of the turn that `shared` holds."""
        call = _caller(self.code, _run_file(self.code)[FUNCTION], state_number)
        trial = shared.copy()[0]
        return faults.found_by_python(self.code, lambda: call(trial))


compiled = functools.lru_cache(maxsize=16)(Program)
