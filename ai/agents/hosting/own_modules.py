"""Gives each run of a bot's file its own copy of the modules beside it, so that games at once share no memory."""

import sys
from pathlib import Path
from types import ModuleType

from ai.agents.hosting.faults import is_users

Modules = dict[str, ModuleType]


def _is_own(module: object, path: Path) -> bool:
    """Compiled ones cannot be loaded twice, and stay shared."""
    spec = getattr(module, "__dict__", {}).get("__spec__")  # some libraries answer any attribute by importing more
    if spec is None:
        return False
    if spec.origin is None:  # a folder with no __init__.py
        return any(is_users(Path(folder), path) for folder in spec.submodule_search_locations or ())
    return spec.origin.lower().endswith(".py") and is_users(Path(spec.origin), path)


class OwnModules:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._shared = set(sys.modules)
        self._present: Modules = {}

    def _sort_new_imports(self) -> None:
        new = sys.modules.keys() - self._shared - self._present.keys()
        self._present.update({name: sys.modules[name] for name in new if _is_own(sys.modules[name], self._path)})
        self._shared = sys.modules.keys() - self._present.keys()

    def switch_to(self, modules: Modules) -> None:
        """Those of the user's that are imported from now on are added to `modules`, at the next switch."""
        if len(sys.modules) != len(self._shared) + len(self._present):
            self._sort_new_imports()
        for name in self._present:
            sys.modules.pop(name, None)
        sys.modules.update(modules)
        self._present = modules
