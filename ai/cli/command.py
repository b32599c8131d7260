"""What the commands share: how one is declared, and the flags that choose a game."""

import argparse
from collections.abc import Callable
from typing import Any

from game.catalog import GAMES, settings_class
from game.core.settings import Settings
from game.options.flags import Parser, add_flags, given, refuse_unused

Arguments = argparse.Namespace
Report = dict[str, Any]

GAME_HELP = " or ".join(GAMES)
PLAYER_HELP = (
    "A PLAYER is human, a script (scripted, random, dodger, wait), a shipped bot (paper, unaided, easy, medium, "
    "hard, champion) or one of the arcade's named rivals, the name of a run or saved bot, or "
    "the path to a bot's .safetensors or .py file."
)


def add_command(
    parent: Parser,
    name: str,
    description: str,
    action: Callable[[Arguments], Report | None],
    describe: Callable[[Report], str] | None = None,
) -> Parser:
    """`describe` turns the action's report into text. `--json` prints the same report as it is."""
    parser = parent.add_command(name, description)
    parser.set_defaults(action=action, describe=describe)
    if describe:
        parser.add_argument("--json", action="store_true", help="Print one JSON object.")
    return parser


def add_game(parser: Parser, **settings: Any) -> None:
    parser.epilog = PLAYER_HELP
    parser.add_argument("game", metavar="GAME", help=GAME_HELP, **settings)
    for kind in GAMES.values():
        add_flags(parser, kind, kind.title)


def game_options(arguments: Arguments) -> dict[str, Any]:
    """The game's flags that were typed."""
    kind = settings_class(arguments.game)
    return given(arguments, GAMES.values(), kind, kind.title)


def game_settings(arguments: Arguments) -> Settings:
    typed = game_options(arguments)
    settings = settings_class(arguments.game).of(typed)
    refuse_unused(typed, settings.unused(settings))
    return settings


def refuse_flags(arguments: Arguments, *names: str, because: str) -> None:
    """For flags whose default is None, False or no values."""
    for name in names:
        value = getattr(arguments, name)
        if value is not None and value is not False and value != []:
            refuse_unused([name], {name: because})
