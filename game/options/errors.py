"""Mistakes that a user can put right."""

import difflib
import functools
import re
import unicodedata
from collections.abc import Container, Iterable


class UserError(ValueError):
    """One line that names the cause and the way out. It is shown without a traceback."""


def explain(error: Exception) -> str:
    """The line to show for a user's mistake or a refusal by the operating system."""
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."
    return str(error)


@functools.lru_cache(maxsize=4096)
def plain(text: str) -> str:
    """The form in which names are compared: `Max_Boltzmann ` is `max-boltzmann`."""
    return re.sub(r"[\s_-]+", "-", unicodedata.normalize("NFKC", text).strip().casefold())


def pick(text: str, names: Iterable[str], what: str) -> str:
    """The one of `names` that `text` means; a mistyped name is refused with the nearest match."""
    if isinstance(names, Container) and text in names:
        return text
    known = {plain(name): name for name in names}
    if plain(text) in known:
        return known[plain(text)]
    if near := difflib.get_close_matches(plain(text), known, n=1):
        advice = f"Did you mean '{known[near[0]]}'?"
    elif known:
        advice = f"Choose from: {', '.join(list(known.values())[:12])}."
    else:
        advice = "There are none yet."
    raise UserError(f"There is no {what} '{text}'. {advice}")
