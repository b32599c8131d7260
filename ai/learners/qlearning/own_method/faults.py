"""Finds the line and the reason for a mistake in the file."""

import re
import traceback
from collections.abc import Callable

import numpy as np

from ai.learners.qlearning.own_method.source import FUNCTION, definition, mistake, mistake_in_function
from ai.learners.user_code import UserCode
from game.options.errors import UserError

ATTEMPTS = 1000  # a fault may lie behind a random draw
REASON_LENGTH = 200
NUMBAS_PREAMBLE = ("Failed in", "During:", "File ")


def raised(code: UserCode, error: BaseException) -> UserError:
    """For an exception from the file when Python itself ran it."""
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == code.name]
    line = lines[-1] if lines else getattr(error, "lineno", None)
    return mistake(code, line, f"{type(error).__name__}: {error}")


def found_by_python(code: UserCode, call: Callable[[], object]) -> UserError | None:
    """Compiled code does not say where it failed, so the same turn is tried again uncompiled."""
    try:
        with np.errstate(all="ignore"):
            for _ in range(ATTEMPTS):
                call()
    except Exception as error:
        return raised(code, error)
    return None


def not_compiled(code: UserCode, error: Exception) -> UserError:
    """numba's message runs to pages. Its first sentence and its first place in the file say what matters."""
    text = re.sub(r"\x1b\[[\d;]*m", "", str(error))
    place = re.search(rf'{re.escape(code.name)}(?:", line | \()(\d+)', text)
    sentences = [line for line in text.splitlines() if line.strip() and not line.startswith(NUMBAS_PREAMBLE)]
    reason = sentences[0] if sentences else type(error).__name__
    if call := re.search(r">>> (.*)", text):
        reason = f"it has no {call[1]}"
    line = int(place[1]) if place else definition(code).lineno
    return mistake(code, line, f"numba cannot compile this: {reason[:REASON_LENGTH]}")


def not_an_action(code: UserCode, what: object, actions: int) -> UserError:
    reason = f"`{FUNCTION}` must always return a whole number from 0 to {actions - 1}, not {what}"
    return mistake_in_function(code, reason)
