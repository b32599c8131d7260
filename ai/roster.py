"""Finds a player by name: a script, a shipped bot, a saved bot, a run, or a file that the user names."""

import contextlib
from pathlib import Path

from ai.bots import Bot, load_bot, read_card
from ai.learners.configs import PPO
from ai.runs import LEVELS, all_runs, bots_folder
from game.errors import UserError, pick, plain
from game.files import ASSETS, NAME_LIMIT
from game.kernel import Array
from game.players import Player, Script
from game.settings import Settings


def _shipped_files(settings: Settings) -> dict[str, Path]:
    files = {level: ASSETS / "bots" / settings.ladder / f"{level}.safetensors" for level in LEVELS}
    return {level: path for level, path in files.items() if path.exists()}


def _bot_files(settings: Settings) -> dict[str, Path]:
    saved = {path.stem: path for path in sorted(bots_folder().glob("*.safetensors"))}
    return _shipped_files(settings) | saved | {run.name: run.newest for run in all_runs()}


def _able(files: dict[str, Path], settings: Settings) -> list[str]:
    able = []
    for name, path in files.items():
        with contextlib.suppress(UserError, OSError):  # a damaged bot keeps no other from being offered
            if read_card(path).refusal(settings) is None:
                able.append(name)
    return able


def load_player(name: str, settings: Settings) -> Player:
    name, files = name.strip(), _bot_files(settings)
    known = [*settings.scripts, *files]
    path = Path(name).expanduser()
    if plain(name) == "human":
        raise UserError("A person can only play in the window. Use `fusefang play`.")
    if plain(name) in map(plain, known) or not (path.suffix or path.is_file() or len(path.parts) > 1):
        name = pick(name, known, f"{settings} player")
        if name in settings.scripts:
            return Script(settings, name)
        path = files[name]
        if not path.exists():
            raise UserError(f"The run '{name}' has no weights yet. Train it with `fusefang resume`.")
    elif path.suffix.lower() == ".py":
        from ai.custom import CustomBot

        return CustomBot(path, settings)
    bot = load_bot(path)
    if reason := bot.card.refusal(settings):
        raise UserError(f"'{name}' cannot play {settings}: {reason}.")
    return bot


def inherited_weights(settings: Settings, config: PPO) -> dict[str, Array]:
    """Those of the bot that a run is to start from."""
    bot = load_player(config.start_from, settings)
    if not isinstance(bot, Bot) or not bot.card.is_policy:
        raise UserError(f"start-from needs a ppo bot or run, and '{config.start_from}' is not one.")
    hidden, layers = len(bot.weights["0.bias"]), len(bot.weights) // 2 - 1
    if (hidden, layers) != (config.hidden, config.layers):
        raise UserError(f"To start from '{config.start_from}', set --hidden {hidden} --layers {layers} to match it.")
    return bot.weights


class Everyone:
    """The `Roster` that the window is given."""

    def names(self, settings: Settings) -> list[str]:
        bots = _able(_bot_files(settings), settings)
        shipped = [name for name in bots if name in LEVELS]
        return [*shipped, *settings.scripts, *bots[len(shipped) :]]

    def shipped(self, settings: Settings) -> list[str]:
        return _able(_shipped_files(settings), settings)

    def title(self, name: str, settings: Settings) -> str:
        known = {plain(known): known for known in (*settings.scripts, *_bot_files(settings))}
        return known.get(plain(name)) or Path(name.strip()).name[:NAME_LIMIT]

    def load(self, name: str, settings: Settings) -> Player:
        return load_player(name, settings)
