"""A user's Python file as the value of a learner's option. Its text is part of the config, and so of the run.

Reading a config runs nothing. The text runs only in a command that was given the file, and in the processes that it
starts, so a run from someone else is safe to list, watch and copy.
"""

import hashlib
import os
import tokenize
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from game.options.errors import UserError
from game.options.fields import Option, Options
from game.options.flags import flag_of
from game.storage.formats import opening

SIZE_LIMIT = 100_000  # bytes
ALLOWED = "FUSEFANG_ALLOWED_CODE"  # in the environment, which a background trainer inherits


@dataclass(frozen=True)
class UserCode:
    name: str  # the file's, without its folder
    source: str

    def __str__(self) -> str:
        return self.name

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.source.encode(errors="replace")).hexdigest()

    @property
    def is_allowed(self) -> bool:
        return self.digest in os.environ.get(ALLOWED, "").split()


def read_code(path: str) -> UserCode:
    file = Path(path.strip()).expanduser()
    with opening(file, "Python file", SIZE_LIMIT):
        try:
            with tokenize.open(file) as text:
                return UserCode(file.name, text.read())
        except (SyntaxError, UnicodeDecodeError):  # tokenize raises the first for the opening two lines
            raise UserError("It is not UTF-8 text. Save it as that.") from None


class ChoiceOrCode(Option):
    """One of its choices, or the path of a `.py` file."""

    def read(self, name: str, given: object) -> Any:
        if isinstance(given, UserCode):
            return given
        if isinstance(given, Mapping):  # as it is stored
            return UserCode(Path(given["name"]).name, str(given["source"]))
        if str(given).strip().lower().endswith(".py"):
            return read_code(str(given))
        return super().read(name, given)


def code_in(options: Options) -> dict[str, UserCode]:
    """By option."""
    return {name: value for name, value in vars(options).items() if isinstance(value, UserCode)}


def allow_code(options: Options) -> None:
    """For options that the user has just typed, never for ones that were read from a file."""
    for code in code_in(options).values():
        if not code.is_allowed:
            os.environ[ALLOWED] = f"{os.environ.get(ALLOWED, '')} {code.digest}"


def check_allowed(options: Options, command: str) -> None:
    for name, code in code_in(options).items():
        if not code.is_allowed:
            raise UserError(
                f"This would run the code of {code}, and only a file that you name is run. "
                f"If you trust it: fusefang {command} {flag_of(name)} FILE.py"
            )
