"""`baseline record`, `show`, `export` and `merge`."""

from pathlib import Path
from typing import TYPE_CHECKING

from ai.cli.command import GAME_HELP, Arguments, Report, add_command, add_game, game_settings
from ai.cli.output import describe_saved, progress_bar, table
from ai.cli.playing import open_window
from game.catalog import GAMES
from game.options.errors import UserError, pick
from game.options.flags import Parser, flag_of, typed_options
from game.options.formatting import between, counted, figure
from game.scores.protocol import EXPERIENCE, PACE, SET_SIZE
from game.storage.folders import export_path
from game.storage.writing import new_file

if TYPE_CHECKING:
    from game.ui.toolkit.screen import Screen
    from game.ui.window import Window


def add_commands(root: Parser) -> None:
    baseline = add_command(root, "baseline", "Record, show and share people's scores.", _ask_for_a_command)

    parser = add_command(baseline, "record", "Open the window to record a set of games.", record)
    add_game(parser, nargs="?")
    parser.add_argument("--name", help="Who is playing.")
    parser.add_option("--level", EXPERIENCE)
    parser.add_option("--pace", PACE)
    parser.add_option("--games", SET_SIZE)

    description = "Each person and group, beside the shipped bots."
    parser = add_command(baseline, "show", description, show_baselines, describe_baselines)
    parser.add_argument("game", metavar="GAME", nargs="?", help=GAME_HELP)
    parser.add_list("--players", "PLAYER", help="More players to measure on the same seeds.")

    parser = add_command(baseline, "export", "Write a CSV with a row for each game.", export_scores, describe_saved)
    parser.add_argument("file", metavar="OUT.csv", type=Path, nargs="?")

    description = "Add the games in other machines' scores.db."
    parser = add_command(baseline, "merge", description, merge_scores, describe_merge)
    parser.add_argument("files", metavar="OTHER.db", type=Path, nargs="+")


def _ask_for_a_command(arguments: Arguments) -> None:
    raise UserError("Say what to do. See `fusefang baseline --help`.")


def record(arguments: Arguments) -> None:
    settings = None
    if arguments.game:
        settings = game_settings(arguments)
    elif typed := list(typed_options(arguments, GAMES.values())):
        raise UserError(f"{flag_of(typed[0])} needs a game. Put {GAME_HELP} after `baseline record`.")

    def first_screen(window: "Window") -> "Screen":
        from game.ui.screens.record import Record

        return Record(window, settings, arguments.name, arguments.level, arguments.pace, arguments.games)

    open_window(first_screen)


def show_baselines(arguments: Arguments) -> Report:
    from ai.agents.registry import PlayerRegistry
    from game.scores.baselines import all_results
    from game.scores.store import Scores

    game = pick(arguments.game, GAMES, "game") if arguments.game else None
    return {"baselines": all_results(Scores(), PlayerRegistry(), game, arguments.players)}


def _baseline_table(baseline: Report) -> str:
    header = ("WHO", "", "GAMES", f"MEAN {baseline['measure'].upper()}", "95% INTERVAL")
    rows = [
        (row["name"], row["note"] or row["kind"], row["games"], figure(row["mean"]), between(row["mean_ci"]))
        for row in baseline["rows"]
    ]
    return f"{baseline['terms']}\n{table(header, rows)}"


def describe_baselines(report: Report) -> str:
    if not report["baselines"]:
        return "No sets have been recorded yet. Record one with: fusefang baseline record"
    return "\n\n".join(map(_baseline_table, report["baselines"]))


def export_scores(arguments: Arguments) -> Report:
    from game.scores.exporting import export
    from game.scores.store import Scores

    path = new_file(arguments.file, (".csv",)) if arguments.file else export_path("scores", ".csv")
    return {"file": str(path), "games": export(Scores(), path)}


def merge_scores(arguments: Arguments) -> Report:
    from game.scores.merging import merge
    from game.scores.store import Scores

    with progress_bar("merge") as show:
        return vars(merge(Scores(), arguments.files, lambda share: show(share, "")))


def describe_merge(report: Report) -> str:
    summary = (
        f"Added {counted(report['added'], 'game')}. New people: {report['people_added']}. "
        f"Already here: {report['already_here']:,}. Refused: {len(report['refused']):,}."
    )
    refusals = [f"Refused {game['name']}'s game {game['game']}: {game['reason']}" for game in report["refused"]]
    return "\n".join([summary, *refusals])
