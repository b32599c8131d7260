"""`fusefang` alone, `play` and `replay`."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from ai.cli.command import Arguments, Report, add_command, add_game, game_options, refuse_flags
from ai.cli.output import describe_saved, progress_bar
from game.catalog import settings_class
from game.options.fields import SEED
from game.options.flags import Parser
from game.storage.writing import new_file

if TYPE_CHECKING:
    from game.ui.toolkit.screen import Screen
    from game.ui.window import Services, Window


def add_commands(root: Parser) -> None:
    parser = add_command(root, "play", "Open the window on a game.", play)
    add_game(parser)
    parser.add_list("--players", "PLAYER", help="Who sits in each seat.")
    parser.add_option("--seed", SEED, default=None)

    parser = add_command(root, "replay", "Watch a replay file, or make a video of it.", replay, describe_saved)
    parser.add_argument("file", metavar="FILE", type=Path)
    parser.add_argument("--export", metavar="OUT.mp4|OUT.gif", type=Path)


def open_window(first_screen: Callable[["Window"], "Screen"] | None = None) -> None:
    from game.ui.launch import run_window

    def services() -> "Services":
        from ai.viewer.services import TrainingServices

        return TrainingServices()

    run_window(services, first_screen)


def home(arguments: Arguments) -> None:
    open_window()


def play(arguments: Arguments) -> None:
    kind = settings_class(arguments.game)
    options = game_options(arguments)

    def first_screen(window: "Window") -> "Screen":
        from game.ui.screens.play import quick_game

        return quick_game(window, kind, options, arguments.players or None, arguments.seed)

    open_window(first_screen)


def replay(arguments: Arguments) -> Report | None:
    from game.session.replay import load_replay

    if arguments.export:
        return _export_video(arguments.file, arguments.export)
    refuse_flags(arguments, "json", because="without --export, a replay opens the window and reports nothing")
    loaded = load_replay(arguments.file)

    def first_screen(window: "Window") -> "Screen":
        from game.ui.screens.replay_screen import ReplayScreen

        return ReplayScreen(window, loaded)

    open_window(first_screen)
    return None


def _export_video(replay_file: Path, video_file: Path) -> Report:
    from game.session.replay import load_replay
    from game.ui.toolkit.display import require_pygame_ce

    loaded = load_replay(replay_file)
    require_pygame_ce()
    from game.ui.board.video import FORMATS, export_video

    with progress_bar("video") as show:
        export_video(loaded, new_file(video_file, tuple(FORMATS)), show)
    return {"file": str(video_file)}
