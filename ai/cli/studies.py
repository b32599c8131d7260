"""`study`."""

import sys
from pathlib import Path

from ai.cli.command import GAME_HELP, Arguments, Report, add_command, refuse_flags
from ai.cli.output import progress_bar
from ai.training.plan import BUDGET
from game.catalog import GAMES
from game.options.errors import UserError, pick
from game.options.fields import CORES, Option
from game.options.flags import Parser
from game.options.formatting import counted
from game.storage.folders import saves


def add_commands(root: Parser) -> None:
    parser = add_command(root, "study", "Run a paper's whole experiment and write a report.", study, describe_study)
    parser.add_argument("game", metavar="GAME", help=GAME_HELP)
    parser.add_option("--seeds", Option(1, "Runs of each arm.", 1, 1000), default=None)
    parser.add_option("--budget", BUDGET, default=None)
    parser.add_list("--parts", "PART", help="Only these parts of the study.")
    parser.add_list("--arms", "ARM", help="Only these methods or curricula.")
    parser.add_argument("--quick", action="store_true", help="A rough report in about two minutes.")
    parser.add_argument("--redraw", action="store_true", help="Draw the report from the CSVs, without training.")
    parser.add_argument("--out", type=Path, metavar="FOLDER", help="Where the report and the raw results go.")
    parser.add_option("--cores", CORES, default=None)
    parser.add_argument("--cluster", metavar="ADDRESS", help="A Dask scheduler to spread the runs over.")


def _refuse_idle_flags(arguments: Arguments) -> None:
    if arguments.redraw:
        reason = "--redraw trains nothing, and draws all that the folder holds"
        refuse_flags(arguments, "seeds", "budget", "parts", "arms", "cores", "cluster", because=reason)
        if arguments.out:
            refuse_flags(arguments, "quick", because=reason)
    if arguments.cluster:
        refuse_flags(arguments, "cores", because="the cluster's workers do the training")


def study(arguments: Arguments) -> Report:
    from ai.experiments.studies.designs import trials
    from ai.experiments.studies.running import run_trials

    _refuse_idle_flags(arguments)
    game = pick(arguments.game, GAMES, "game")
    folder = arguments.out or saves() / "studies" / (f"{game}-quick" if arguments.quick else game)
    todo = []
    if not arguments.redraw:
        todo = trials(game, arguments.parts, arguments.arms, arguments.seeds, arguments.budget, arguments.quick)
    with progress_bar(f"{game} study") as show:
        results, complete = run_trials(game, todo, folder, arguments.cores or 0, arguments.cluster, _announce, show)
    if not results.runs and complete:
        raise UserError(f"{folder} holds no results to draw. Run the study first, or give its folder with --out.")
    from ai.experiments.studies.report import write_report

    report_file = write_report(game, results, folder)
    failed = [{"run": name, "reason": reason} for name, reason in results.failures().items()]
    return {"report": str(report_file), "runs": len(results.runs) - len(failed), "failed": failed, "complete": complete}


def _announce(text: str) -> None:
    print(text, file=sys.stderr)


def describe_study(report: Report) -> str:
    lines = [f"The report on {counted(report['runs'], 'run')} is {report['report']}"]
    lines += [f"Failed: {run['run']}: {run['reason']}" for run in report["failed"]]
    if not report["complete"]:
        lines.append("It was stopped early. The same command goes on from here.")
    return "\n".join(lines)
