"""Opens our files: their stamps, versions and migrations."""

import contextlib
import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from game.options.errors import UserError
from game.storage.sharing import retrying

Content = TypeVar("Content")
LARGEST_NUMBER = 1e18
# What code that expects one of our files raises when it is given something else.
DAMAGE = (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError)


@contextlib.contextmanager
def opening(path: Path, kind: str, limit: int | None = None) -> Iterator[None]:
    """Turns any fault met while making sense of a file into a message that names the file."""
    if not retrying(path.is_file):
        raise UserError(f"There is no {kind} at {path}.")
    if limit is not None and retrying(path.stat).st_size > limit:
        raise UserError(f"{path} is too large for a {kind}: the limit is {limit:,} bytes.")
    try:
        yield
    except UserError as error:
        raise UserError(f"{path}: {error}") from error
    except DAMAGE as error:
        raise UserError(f"{path} is damaged or is not a {kind} ({type(error).__name__}: {error}).") from error


def check_numbers(numbers: Iterable[float], least: float = -LARGEST_NUMBER) -> None:
    """For use within `opening`. Nothing that we write is near the limits, and NaN is outside them."""
    if not all(least <= number <= LARGEST_NUMBER for number in numbers):
        raise ValueError("a number is out of range")


@dataclass(frozen=True)
class Format:
    """One kind of saved file. Whatever is read goes through `upgrade`, so the rest of the code knows one version.

    A migration works on what was read, in memory. The file changes only when it is next saved, whole or not at all.
    """

    kind: str
    migrations: tuple[Callable[[Any], Any], ...] = ()  # the first takes version 1 to 2, the next 2 to 3, and so on

    @property
    def version(self) -> int:
        return len(self.migrations) + 1

    def stamp(self) -> dict[str, Any]:
        """The two fields that start every file of ours."""
        return {"format": f"fusefang {self.kind}", "version": self.version}

    def upgrade(self, content: Content, version: int) -> Content:
        """Brings what was stored under `version` up to date."""
        if version > self.version:
            raise UserError(f"A newer Fuse & Fang wrote this {self.kind} (version {version}). Upgrade to open it.")
        if version < 1:
            raise ValueError(f"there is no version {version}")
        for migrate in self.migrations[version - 1 :]:
            content = migrate(content)
        return content

    def read(self, content: dict[str, Any]) -> dict[str, Any]:
        """Checks the stamp, and upgrades."""
        if content.get("format") != f"fusefang {self.kind}":
            raise UserError(f"This is not a Fuse & Fang {self.kind}.")
        return self.upgrade(content, content["version"])


@contextlib.contextmanager
def reading_json(path: Path, format_: Format, limit: int = 1_000_000) -> Iterator[dict[str, Any]]:
    with opening(path, format_.kind, limit):
        yield format_.read(json.loads(retrying(path.read_bytes)))
