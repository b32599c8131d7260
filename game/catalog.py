"""The games that there are."""

from collections.abc import Mapping
from typing import Any

from game.bomberman.settings import Bomberman
from game.errors import pick
from game.settings import Settings
from game.snake.settings import Snake

GAMES: dict[str, type[Settings]] = {kind.game: kind for kind in (Bomberman, Snake)}


def read_settings(stored: Mapping[str, Any]) -> Settings:
    """The reverse of `Settings.stored`."""
    values = dict(stored)
    return GAMES[pick(values.pop("game"), GAMES, "game")].of(values)
