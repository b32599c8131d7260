"""What can be told from the file's text, without running it."""

import ast
import functools

from ai.learners.user_code import UserCode
from game.options.errors import UserError, pick

FUNCTION = "explore"
SETTINGS = ("epsilon", "min_epsilon", "td_epsilon", "temperature", "final_temperature", "printed_ratio")
# What the function may ask for by naming it as a parameter. docs/experiments.md explains each.
INPUTS = (
    "q", "memory", "state", "observation", "progress", "generation", "generations", "errors", "turn", "delta",
    "error_ranges", *SETTINGS,
)  # fmt: skip


def mistake(code: UserCode, line: int | None, reason: str) -> UserError:
    place = f"{code}, line {line}" if line else str(code)
    return UserError(f"{place}: {' '.join(reason.split()).rstrip('.')}.")


@functools.lru_cache(maxsize=64)
def definition(code: UserCode) -> ast.FunctionDef:
    try:
        tree = ast.parse(code.source, code.name)
    except SyntaxError as error:
        raise mistake(code, error.lineno, error.msg) from None
    except (ValueError, RecursionError, MemoryError) as error:
        raise mistake(code, None, f"it is not Python that can be read ({error})") from None
    for statement in reversed(tree.body):
        if isinstance(statement, ast.FunctionDef) and statement.name == FUNCTION:
            return statement
    raise mistake(code, None, f"it needs a function `{FUNCTION}(q)` that returns an action")


def mistake_in_function(code: UserCode, reason: str) -> UserError:
    """For one that no single line is to blame for."""
    return mistake(code, definition(code).lineno, reason)


def inputs_of(code: UserCode) -> list[str]:
    """The inputs that the function asks for, in order. Parameters with default values are left to those."""
    function = definition(code)
    arguments = function.args
    if arguments.vararg or arguments.kwarg or arguments.kwonlyargs:
        raise mistake(code, function.lineno, f"`{FUNCTION}` takes plain parameters only, with no * or **")
    parameters = [*arguments.posonlyargs, *arguments.args]
    required = len(parameters) - len(arguments.defaults)
    for parameter in parameters[required:]:
        if parameter.arg in INPUTS:
            raise mistake(code, parameter.lineno, f"`{parameter.arg}` is given to it, so it takes no default value")
    try:
        return [pick(parameter.arg, INPUTS, "input") for parameter in parameters[:required]]
    except UserError as error:
        raise mistake(code, function.lineno, str(error)) from None
