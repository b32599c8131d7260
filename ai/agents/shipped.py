"""The players that come with the program. Each is a row in the `levels.json` of its rule set's folder."""

import functools
import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from game.storage.folders import ASSETS

FOLDER = ASSETS / "bots"
TABLE = "levels.json"


@dataclass(frozen=True)
class ShippedBot:
    """Several may share one file of weights, each under its own handicap."""

    name: str  # its level's, unless the level has several characters
    level: str
    path: Path
    handicap: Mapping[str, Any]  # as `fusefang bot` takes it
    style: str  # a character's, in a few words for screens


@functools.cache
def shipped_bots(ladder: str) -> tuple[ShippedBot, ...]:
    """In the order that menus list them. A level's first is the one that plays under the level's own name."""
    table = FOLDER / ladder / TABLE
    if not table.exists():
        return ()
    return tuple(
        ShippedBot(
            name=row.get("name", row["level"]),
            level=row["level"],
            path=table.with_name(f"{row['weights']}.safetensors"),
            handicap=row.get("handicap", {}),
            style=row.get("style", ""),
        )
        for row in json.loads(table.read_bytes())
    )


def shipped_names() -> set[str]:
    """Of the levels and characters in every rule set."""
    bots = [bot for table in FOLDER.glob(f"*/{TABLE}") for bot in shipped_bots(table.parent.name)]
    return {bot.level for bot in bots} | {bot.name for bot in bots}
