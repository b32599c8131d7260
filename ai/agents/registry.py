"""Finds a player by name: a script, a shipped bot, a saved bot, a run, or a file that the user names."""

import contextlib
import dataclasses
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ai.agents.bot import Bot, load_bot, read_spec
from ai.agents.locations import NEWEST, bots_folder, run_folders
from ai.agents.shipped import shipped_bots
from ai.agents.source import code_edition
from game.core.players import Player, Script
from game.core.settings import Settings
from game.options.errors import UserError, pick, plain
from game.storage.names import NAME_LIMIT


@dataclasses.dataclass(frozen=True)
class Source:
    """A bot's file, and what a shipped player adds to it."""

    path: Path
    handicap: Mapping[str, Any] = dataclasses.field(default_factory=dict)
    style: str = ""


def _levels(settings: Settings) -> dict[str, Source]:
    levels: dict[str, Source] = {}
    for bot in shipped_bots(settings.ladder):
        levels.setdefault(bot.level, Source(bot.path, bot.handicap, bot.style))
    return levels


def _characters(settings: Settings) -> dict[str, Source]:
    named = (bot for bot in shipped_bots(settings.ladder) if bot.name != bot.level)
    return {bot.name: Source(bot.path, bot.handicap, bot.style) for bot in named}


def _sources(settings: Settings) -> dict[str, Source]:
    """A user's run or bot whose name a shipped player has since taken plays as `saved:NAME`."""
    levels = _levels(settings)
    characters = _characters(settings)
    taken = {plain(name) for name in (*levels, *characters)}
    saved = {path.stem: path for path in sorted(bots_folder().glob("*.safetensors"))}
    runs = {folder.name: folder / NEWEST for folder in run_folders()}
    users = {f"saved:{name}" if plain(name) in taken else name: Source(path) for name, path in (saved | runs).items()}
    return levels | users | characters


def _compatible(sources: dict[str, Source], settings: Settings) -> list[str]:
    names = []
    for name, source in sources.items():
        with contextlib.suppress(UserError, OSError):  # a damaged bot keeps no other from being offered
            if read_spec(source.path).refusal(settings) is None:
                names.append(name)
    return names


def _load_bot(name: str, source: Source, settings: Settings) -> Player:
    bot = load_bot(source.path).but(**source.handicap)
    if reason := bot.spec.refusal(settings):
        raise UserError(f"'{name}' cannot play {settings}: {reason}.")
    return bot


def _load_file(name: str, settings: Settings) -> Player:
    path = Path(name).expanduser()
    if path.suffix.lower() == ".py":
        from ai.agents.external import ExternalBot

        return ExternalBot(path, settings)
    return _load_bot(name, Source(path), settings)


def _looks_like_path(name: str) -> bool:
    path = Path(name).expanduser()
    return bool(path.suffix) or path.is_file() or len(path.parts) > 1


def load_player(name: str, settings: Settings) -> Player:
    name = name.strip()
    if plain(name) == "human":
        raise UserError("A person can only play in the window. Use `fusefang play`.")
    sources = _sources(settings)
    known = [*settings.scripts, *sources]
    if plain(name) not in map(plain, known) and _looks_like_path(name):
        return _load_file(name, settings)
    name = pick(name, known, f"{settings} player")
    if name in settings.scripts:
        return Script(settings, name)
    if not sources[name].path.exists():
        raise UserError(f"The run '{name}' has no weights yet. Train it with `fusefang resume`.")
    return _load_bot(name, sources[name], settings)


def player_edition(name: str, settings: Settings) -> str:
    """Changes when the player of that name does. A script's is empty, since it is part of the rules."""
    path = Path(name.strip()).expanduser()
    if path.suffix.lower() == ".py" and path.is_file():
        return code_edition(path)
    player = load_player(name, settings)
    return player.edition if isinstance(player, Bot) else ""


class PlayerRegistry:
    """The `Registry` that the window is given."""

    def names(self, settings: Settings) -> list[str]:
        shipped = self.shipped(settings)
        others = [name for name in _compatible(_sources(settings), settings) if name not in shipped]
        return [*shipped, *settings.scripts, *others]

    def shipped(self, settings: Settings) -> list[str]:
        return _compatible(_levels(settings), settings)

    def title(self, name: str, settings: Settings) -> str:
        titles = {plain(title): title for title in (*settings.scripts, *_sources(settings))}
        return titles.get(plain(name)) or Path(name.strip()).name[:NAME_LIMIT]

    def rivals(self, name: str, settings: Settings, count: int) -> list[str]:
        cast = [bot.name for bot in shipped_bots(settings.ladder) if bot.level == plain(name)] or [name]
        return [cast[seat % len(cast)] for seat in range(count)]

    def about(self, name: str, settings: Settings) -> str:
        sources = {plain(known): source for known, source in _sources(settings).items()}
        source = sources.get(plain(name)) or Source(Path(name.strip()).expanduser())
        try:
            spec = dataclasses.replace(read_spec(source.path), **source.handicap)
        except (UserError, OSError):  # a script, a person, or a bot whose fault is told when it is loaded
            return ""
        aids = f"aids: {', '.join(spec.aids)}" if spec.aids else "no aids"
        return f"{source.style} · {aids}" if source.style else aids

    def load(self, name: str, settings: Settings) -> Player:
        return load_player(name, settings)
