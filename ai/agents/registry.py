"""Finds a player by name: a script, a shipped bot, a saved bot, a run, or a file that the user names."""

import contextlib
from pathlib import Path

from ai.agents.bot import load_bot, read_spec
from ai.agents.locations import NEWEST, RESERVED, SHIPPED, bots_folder, run_folders
from game.core.players import Player, Script
from game.core.settings import Settings
from game.options.errors import UserError, pick, plain
from game.storage.folders import ASSETS
from game.storage.names import NAME_LIMIT


def _shipped_files(settings: Settings) -> dict[str, Path]:
    files = {level: ASSETS / "bots" / settings.ladder / f"{level}.safetensors" for level in SHIPPED}
    return {level: path for level, path in files.items() if path.exists()}


def _bot_files(settings: Settings) -> dict[str, Path]:
    saved = {path.stem: path for path in sorted(bots_folder().glob("*.safetensors"))}
    runs = {folder.name: folder / NEWEST for folder in run_folders()}
    users = {_unreserved(name): path for name, path in (saved | runs).items()}
    return _shipped_files(settings) | users


def _unreserved(name: str) -> str:
    """A user's run or bot from before its name was reserved plays as `saved:NAME`. No file's name holds a colon."""
    return f"saved:{name}" if plain(name) in RESERVED else name


def _compatible(files: dict[str, Path], settings: Settings) -> list[str]:
    names = []
    for name, path in files.items():
        with contextlib.suppress(UserError, OSError):  # a damaged bot keeps no other from being offered
            if read_spec(path).refusal(settings) is None:
                names.append(name)
    return names


def load_player(name: str, settings: Settings) -> Player:
    name = name.strip()
    files = _bot_files(settings)
    known = [*settings.scripts, *files]
    path = Path(name).expanduser()
    if plain(name) == "human":
        raise UserError("A person can only play in the window. Use `fusefang play`.")
    looks_like_path = path.suffix or path.is_file() or len(path.parts) > 1
    if plain(name) in map(plain, known) or not looks_like_path:
        name = pick(name, known, f"{settings} player")
        if name in settings.scripts:
            return Script(settings, name)
        path = files[name]
        if not path.exists():
            raise UserError(f"The run '{name}' has no weights yet. Train it with `fusefang resume`.")
    elif path.suffix.lower() == ".py":
        from ai.agents.external import ExternalBot

        return ExternalBot(path, settings)
    bot = load_bot(path)
    if reason := bot.spec.refusal(settings):
        raise UserError(f"'{name}' cannot play {settings}: {reason}.")
    return bot


class PlayerRegistry:
    """The `Registry` that the window is given."""

    def names(self, settings: Settings) -> list[str]:
        bots = _compatible(_bot_files(settings), settings)
        shipped = [name for name in bots if name in SHIPPED]
        return [*shipped, *settings.scripts, *bots[len(shipped) :]]

    def shipped(self, settings: Settings) -> list[str]:
        return _compatible(_shipped_files(settings), settings)

    def title(self, name: str, settings: Settings) -> str:
        known = {plain(known): known for known in (*settings.scripts, *_bot_files(settings))}
        return known.get(plain(name)) or Path(name.strip()).name[:NAME_LIMIT]

    def rivals(self, name: str, settings: Settings, count: int) -> list[str]:
        return [name] * count

    def about(self, name: str, settings: Settings) -> str:
        files = {plain(known): path for known, path in _bot_files(settings).items()}
        try:
            spec = read_spec(files.get(plain(name)) or Path(name.strip()).expanduser())
        except (UserError, OSError):  # a script, a person, or a bot whose fault is told when it is loaded
            return ""
        return f"aids: {', '.join(spec.aids)}" if spec.aids else "no aids"

    def load(self, name: str, settings: Settings) -> Player:
        return load_player(name, settings)
