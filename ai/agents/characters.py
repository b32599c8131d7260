"""The named rivals of a level: a few networks, each under several handicaps and habits."""

import functools
import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from game.storage.folders import ASSETS

TABLE = "characters.json"


@dataclass(frozen=True)
class Character:
    name: str
    level: str
    style: str  # a few words for screens
    file: Path
    handicap: Mapping[str, Any]  # as `fusefang bot` takes it


def _added(first: dict[str, Any], second: dict[str, Any]) -> dict[str, Any]:
    return first | second | {name: first[name] + second[name] for name in first.keys() & second.keys()}


@functools.cache
def characters(ladder: str) -> tuple[Character, ...]:
    """Those of one folder of shipped bots. A level's first is the one that plays under the level's own name."""
    folder = ASSETS / "bots" / ladder
    if not (folder / TABLE).exists():
        return ()
    table = json.loads((folder / TABLE).read_text(encoding="utf-8"))
    found = []
    for level, about_level in table["levels"].items():
        for name, (style, about_style) in zip(about_level["names"], table["styles"].items(), strict=True):
            handicap = _added(about_style["handicap"], about_level["handicap"])
            handicap |= table["own"].get(name, {})
            found.append(Character(name, level, about_style["about"], folder / f"{style}.safetensors", handicap))
    return tuple(found)


def character_names() -> list[str]:
    """In every game."""
    return [character.name for table in ASSETS.glob(f"bots/*/{TABLE}") for character in characters(table.parent.name)]
