"""Finds a player by name: a script, a shipped bot, a saved bot, a run, or a file that the user names."""

import contextlib
import dataclasses
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from ai.agents.bot import load_bot, read_spec
from ai.agents.characters import Character, characters
from ai.agents.locations import NEWEST, SHIPPED, bots_folder, run_folders
from game.core.players import Player, Script
from game.core.settings import Settings
from game.options.errors import UserError, pick, plain
from game.storage.folders import ASSETS
from game.storage.names import NAME_LIMIT


class Source(NamedTuple):
    """A bot's file, and the character that plays with it, if one does."""

    path: Path
    character: Character | None = None

    @property
    def handicap(self) -> Mapping[str, Any]:
        return self.character.handicap if self.character else {}


def _shipped(settings: Settings) -> dict[str, Source]:
    """By level, the weakest first."""
    sources = {}
    for level in SHIPPED:
        path = ASSETS / "bots" / settings.ladder / f"{level}.safetensors"
        if cast := _cast(level, settings):
            sources[level] = Source(cast[0].file, cast[0])
        elif path.exists():
            sources[level] = Source(path)
    return sources


def _cast(level: str, settings: Settings) -> list[Character]:
    return [character for character in characters(settings.ladder) if character.level == plain(level)]


def _sources(settings: Settings) -> dict[str, Source]:
    """A user's run or bot whose name a shipped player has since taken plays as `saved:NAME`."""
    shipped = _shipped(settings)
    named = {character.name: Source(character.file, character) for character in characters(settings.ladder)}
    taken = {plain(name) for name in (*shipped, *named)}
    saved = {path.stem: path for path in sorted(bots_folder().glob("*.safetensors"))}
    runs = {folder.name: folder / NEWEST for folder in run_folders()}
    users = {f"saved:{name}" if plain(name) in taken else name: Source(path) for name, path in (saved | runs).items()}
    return shipped | users | named


def _compatible(sources: dict[str, Source], settings: Settings) -> list[str]:
    names = []
    for name, source in sources.items():
        with contextlib.suppress(UserError, OSError):  # a damaged bot keeps no other from being offered
            if read_spec(source.path).refusal(settings) is None:
                names.append(name)
    return names


def load_player(name: str, settings: Settings) -> Player:
    name = name.strip()
    sources = _sources(settings)
    known = [*settings.scripts, *sources]
    path = Path(name).expanduser()
    source = Source(path)
    if plain(name) == "human":
        raise UserError("A person can only play in the window. Use `fusefang play`.")
    looks_like_path = path.suffix or path.is_file() or len(path.parts) > 1
    if plain(name) in map(plain, known) or not looks_like_path:
        name = pick(name, known, f"{settings} player")
        if name in settings.scripts:
            return Script(settings, name)
        source = sources[name]
        if not source.path.exists():
            raise UserError(f"The run '{name}' has no weights yet. Train it with `fusefang resume`.")
    elif path.suffix.lower() == ".py":
        from ai.agents.external import ExternalBot

        return ExternalBot(path, settings)
    bot = load_bot(source.path).but(**source.handicap)
    if reason := bot.spec.refusal(settings):
        raise UserError(f"'{name}' cannot play {settings}: {reason}.")
    return bot


class PlayerRegistry:
    """The `Registry` that the window is given."""

    def names(self, settings: Settings) -> list[str]:
        bots = _compatible(_sources(settings), settings)
        shipped = self.shipped(settings)
        return [*shipped, *settings.scripts, *bots[len(shipped) :]]

    def shipped(self, settings: Settings) -> list[str]:
        return _compatible(_shipped(settings), settings)

    def title(self, name: str, settings: Settings) -> str:
        known = {plain(known): known for known in (*settings.scripts, *_sources(settings))}
        return known.get(plain(name)) or Path(name.strip()).name[:NAME_LIMIT]

    def rivals(self, name: str, settings: Settings, count: int) -> list[str]:
        cast = [character.name for character in _cast(name, settings)] or [name]
        return [cast[seat % len(cast)] for seat in range(count)]

    def about(self, name: str, settings: Settings) -> str:
        sources = {plain(known): source for known, source in _sources(settings).items()}
        source = sources.get(plain(name)) or Source(Path(name.strip()).expanduser())
        try:
            spec = dataclasses.replace(read_spec(source.path), **source.handicap)
        except (UserError, OSError):  # a script, a person, or a bot whose fault is told when it is loaded
            return ""
        aids = f"aids: {', '.join(spec.aids)}" if spec.aids else "no aids"
        return f"{source.character.style} · {aids}" if source.character else aids

    def load(self, name: str, settings: Settings) -> Player:
        return load_player(name, settings)
