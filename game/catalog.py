"""The games that there are."""

from collections.abc import Mapping
from typing import Any

from game.bomberman.settings import Bomberman
from game.core.settings import Settings
from game.options.errors import pick
from game.snake.settings import Snake

GAMES: dict[str, type[Settings]] = {kind.game: kind for kind in (Bomberman, Snake)}


def settings_class(game: str) -> type[Settings]:
    return GAMES[pick(game, GAMES, "game")]


def read_settings(stored: Mapping[str, Any]) -> Settings:
    """The reverse of `Settings.stored`."""
    values = dict(stored)
    return settings_class(values.pop("game")).from_stored(values)
