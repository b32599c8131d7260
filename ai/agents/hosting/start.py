"""The script that a bot's process runs. It keeps our packages apart from the modules beside the bot's file.

A user may well have a `game.py` or an `ai.py`, and each side must get its own.
"""

import contextlib
import sys
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType

PACKAGES = ("ai", "game")
OUR_PATH = [*sys.path]
ROOT = str(Path(__file__).resolve().parents[3])

_ours: dict[str, ModuleType] = {}


def _take_out_packages() -> dict[str, ModuleType]:
    return {name: sys.modules.pop(name) for name in list(sys.modules) if name.partition(".")[0] in PACKAGES}


@contextlib.contextmanager
def our_imports() -> Iterator[None]:
    their_modules = _take_out_packages()
    their_path = sys.path
    sys.modules.update(_ours)
    sys.path = [ROOT, *OUR_PATH]
    try:
        yield
    finally:
        _ours.update(_take_out_packages())
        sys.modules.update(their_modules)
        sys.path = their_path


if __name__ == "__main__":
    with our_imports():
        from ai.agents.hosting.host import serve
    serve(Path(sys.argv[1]).resolve(), our_imports)
