"""Names that people type, made safe to store."""

import re
import unicodedata

from game.options.errors import UserError

NAME_LIMIT = 60


def tidy_name(text: str) -> str:
    """A name for a person, run or bot, with its spaces and accents in one form."""
    name = " ".join(unicodedata.normalize("NFC", text).split())
    unprintable = any(unicodedata.category(letter) in ("Cc", "Cs") for letter in name)
    if unprintable or not 0 < len(name) <= NAME_LIMIT:
        raise UserError(f"A name needs 1 to {NAME_LIMIT} printable characters, not {text[:80]!r}.")
    return name


def file_name(text: str) -> str:
    """A name that is also safe as a file's name on Linux, macOS and Windows."""
    name = tidy_name(text)
    if re.search(r'[<>:"/\\|?*]|^[.-]|\.$', name):
        raise UserError(f"The name '{name}' cannot hold < > : \" / \\ | ? *, start with . or -, or end with a dot.")
    if re.fullmatch(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", name, re.IGNORECASE):
        raise UserError(f"Windows keeps the name '{name}' for itself. Choose another.")
    return name
