"""`baseline record`, `show`, `report`, `export` and `merge`."""

from pathlib import Path
from typing import TYPE_CHECKING

from ai.cli.command import GAME_HELP, PLAYER_HELP, Arguments, Report, add_command, add_game, game_settings, refuse_flags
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
    _add_choice_of_tables(parser)

    description = "Write a class's report: a page with its figure, tables and method."
    parser = add_command(baseline, "report", description, report_class, describe_saved)
    _add_choice_of_tables(parser)
    parser.add_argument("--out", metavar="OUT.html", type=Path, help="Where to write it. (the exports folder)")
    parser.add_argument("--no-names", action="store_true", help="Leave out all that could identify a person.")

    description = "Write the games: a .csv with a row for each, an .npz with every move, or a .db to merge."
    parser = add_command(baseline, "export", description, export_scores, describe_saved)
    where = "Where to write them. (a .csv in the exports folder)"
    parser.add_argument("file", metavar="OUT.csv|OUT.npz|OUT.db", type=Path, nargs="?", help=where)
    parser.add_argument("--encoding", metavar="NAME", help="For .npz: board, paper or rich. (board)")
    parser.add_list("--people", "NAME", help="For .npz: whose games. (everyone's)")

    description = "Add the games in other machines' .db files, or in folders of them."
    parser = add_command(baseline, "merge", description, merge_scores, describe_merge)
    parser.add_argument("files", metavar="OTHER.db|FOLDER", type=Path, nargs="+")


def _add_choice_of_tables(parser: Parser) -> None:
    parser.epilog = PLAYER_HELP
    parser.add_argument("game", metavar="GAME", nargs="?", help=GAME_HELP)
    parser.add_list("--players", "PLAYER", help="More players to measure on the same seeds, by name or path.")


def _chosen_game(arguments: Arguments) -> str | None:
    return pick(arguments.game, GAMES, "game") if arguments.game else None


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
    from game.scores.store import Scores
    from game.scores.tables import tables

    found = tables(Scores(), PlayerRegistry(), _chosen_game(arguments), arguments.players)
    return {"baselines": [each.report() for each in found]}


def _leads_table(baseline: Report) -> str:
    from game.scores.baselines import Lead

    humans = [row for row in baseline["rows"] if "leads" in row]
    rows = []
    for row in humans:
        leads = [Lead(lead["mean"], lead["mean_ci"]) for lead in row["leads"].values()]
        rows.append((row["name"], row["note"], *leads))
    return table(("WHO", "", *humans[0]["leads"]), rows)


def _baseline_table(baseline: Report) -> str:
    header = ("WHO", "", "GAMES", f"MEAN {baseline['measure'].upper()}", "95% INTERVAL")
    rows = [
        (row["name"], row["note"] or row["kind"], row["games"], figure(row["mean"]), between(row["mean_ci"]))
        for row in baseline["rows"]
    ]
    left_out = [f"Left out {name}: {reason}" for name, reason in baseline["left_out"].items()]
    leads = ["", "Lead over each bot, paired by seed (± 95%)", _leads_table(baseline)]
    return "\n".join([baseline["terms"], table(header, rows), *left_out, *leads])


def describe_baselines(report: Report) -> str:
    if not report["baselines"]:
        return "No sets have been recorded yet. Record one with: fusefang baseline record"
    return "\n\n".join(map(_baseline_table, report["baselines"]))


def report_class(arguments: Arguments) -> Report:
    from ai.agents.registry import PlayerRegistry
    from game.scores.report.page import write_report
    from game.scores.store import Scores

    path = new_file(arguments.out, (".html",)) if arguments.out else export_path("report", ".html")
    write_report(Scores(), PlayerRegistry(), path, not arguments.no_names, _chosen_game(arguments), arguments.players)
    return {"file": str(path)}


def export_scores(arguments: Arguments) -> Report:
    from game.scores import exporting
    from game.scores.store import Scores

    path = new_file(arguments.file, (".csv", ".npz", ".db")) if arguments.file else export_path("scores", ".csv")
    suffix = path.suffix.lower()
    if suffix == ".npz":
        encoding = arguments.encoding or exporting.USUAL_ENCODING
        with progress_bar("export") as show:
            games = exporting.export_arrays(Scores(), path, encoding, arguments.people, show)
    else:
        refuse_flags(arguments, "encoding", "people", because="it is for an .npz file")
        write = exporting.export_database if suffix == ".db" else exporting.export_csv
        games = write(Scores(), path)
    return {"file": str(path), "games": games}


def merge_scores(arguments: Arguments) -> Report:
    from game.scores.merging import merge, score_files
    from game.scores.store import Scores

    files = [file for path in arguments.files for file in score_files(path)]
    with progress_bar("merge") as show:
        return vars(merge(Scores(), files, show))


def describe_merge(report: Report) -> str:
    summary = (
        f"Added {counted(report['added'], 'game')}. New people: {report['people_added']}. "
        f"Already here: {report['already_here']:,}. Refused: {len(report['refused']):,}."
    )
    refusals = [f"Refused {game['name']}'s game {game['game']}: {game['reason']}" for game in report["refused"]]
    return "\n".join([summary, *refusals])
