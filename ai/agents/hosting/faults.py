"""Says where in a user's code something went wrong, and why."""

import re
import sysconfig
import traceback
from pathlib import Path

LONGEST_MESSAGE = 300  # characters
ROOT = Path(__file__).parents[3]
LIBRARIES = (ROOT / "ai", ROOT / "game", sysconfig.get_path("stdlib"), sysconfig.get_path("purelib"))
NOT_UTF_8 = re.compile("cannot contain null bytes|'utf-8' codec can't decode|Non-UTF-8 code")  # in Python's words


def is_users(file: Path, path: Path) -> bool:
    """Python's libraries, and this program, may lie in the bot's folder too."""
    is_library = "site-packages" in file.parts or any(file.is_relative_to(folder) for folder in LIBRARIES)
    return file == path or (file.is_relative_to(path.parent) and not is_library)


def location(frames: traceback.StackSummary, path: Path) -> str:
    """The deepest line of the user's own code: the bot's file, or a module in its folder."""
    own = [frame for frame in frames if is_users(Path(frame.filename), path)]
    if not own:
        return ""
    file = Path(own[-1].filename)
    where = f"line {own[-1].lineno}, in {own[-1].name}"
    return where if file == path else f"{file.name}, {where}"


def describe(error: BaseException, path: Path) -> str:
    where = location(traceback.extract_tb(error.__traceback__), path)
    fault = ": ".join(filter(None, (where, type(error).__name__, str(error)[:LONGEST_MESSAGE])))
    return f"{fault}. Save the file as UTF-8" if NOT_UTF_8.search(fault) else fault
