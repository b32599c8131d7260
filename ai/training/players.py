"""A run's own copies of its opponents and of the bot that it starts from. Only training loads them."""

import filecmp
from pathlib import Path
from typing import TYPE_CHECKING

from ai.training.plan import Plan
from game.core.settings import Settings
from game.options.errors import plain
from game.storage.formats import Format, reading_json
from game.storage.writing import drafting, replacing, write_json

if TYPE_CHECKING:
    from ai.learners.learner import PlayerLoader
    from game.core.players import Player

FORMAT = Format("list of players")
INDEX = "players.json"


def names_to_copy(plan: Plan) -> list[str]:
    """Scripts are part of the rules, and need no copy."""
    scripts = {plain(script) for script in plan.settings.scripts}
    return [name for name in plan.config.player_names() if plain(name) not in scripts]


def copy_players(plan: Plan, folder: Path) -> None:
    """Makes the folder, whole or not at all, if the plan has any player to copy."""
    names = names_to_copy(plan)
    if not names:
        return
    from ai.agents.bot import Bot
    from ai.agents.registry import load_player

    index = {}
    with drafting(folder) as draft:
        for number, name in enumerate(names, start=1):
            player = load_player(name, plan.settings)
            if isinstance(player, Bot):
                index[name] = {"file": f"{number}.safetensors"}
                player.save(draft / index[name]["file"])
            else:
                original = Path(name).expanduser().absolute()
                index[name] = {"file": f"{number}-{original.name}", "original": str(original)}
                with replacing(draft / index[name]["file"]) as copy:
                    copy.write_bytes(original.read_bytes())
        write_json(draft / INDEX, FORMAT.stamp() | {"players": index})


def _file_to_load(folder: Path, entry: dict[str, str]) -> Path:
    """A `.py` file that is unchanged runs where it was, since it may read files that lie beside it."""
    copy = folder / Path(entry["file"]).name
    if "original" in entry:
        original = Path(entry["original"])
        if original.is_file() and filecmp.cmp(original, copy, shallow=False):
            return original
    return copy


def player_loader(plan: Plan, folder: Path) -> "PlayerLoader":
    """Loads each of the plan's players as it was when it was copied."""
    from ai.agents.registry import load_player

    files = {}
    if names := names_to_copy(plan):
        with reading_json(folder / INDEX, FORMAT) as stored:
            files = {name: _file_to_load(folder, stored["players"][name]) for name in names}

    def load_copy(name: str, settings: Settings) -> "Player":
        return load_player(str(files.get(name, name)), settings)

    return load_copy
