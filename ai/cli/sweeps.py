"""`sweep`, and `study`, which runs the papers' presets of it."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from ai.cli.command import GAME_HELP, Arguments, Report, add_command, game_options, refuse_flags
from ai.cli.output import announce, progress_bar
from ai.cli.training import add_plan_flags
from ai.learners.registry import LEARNERS
from ai.training.plan import BUDGET
from game.catalog import GAMES, settings_class
from game.options.errors import UserError, pick
from game.options.fields import CORES, SEED, Option
from game.options.flags import NEGATIVE_NUMBER, Parser, typed_options
from game.options.formatting import counted
from game.storage.folders import saves

if TYPE_CHECKING:
    from ai.experiments.sweeps.design import Trial
    from ai.experiments.sweeps.folder import Sweep

SEEDS = Option(5, "Runs of each arm.", 1, 1000)
FIRST_SEED = Option(1, "The first of the seeds.", 0, SEED.high - SEEDS.high)
VARY_HELP = (
    "A flag without its dashes, then its values: learning-rate 0.001 0.004, mask on off, or reward none 'crate=30 "
    "kill=0'. Several give every combination."
)


def add_commands(root: Parser) -> None:
    description = "Train with each value of some flags, over several seeds, and write a report."
    parser = add_command(root, "sweep", description, sweep, describe_sweep)
    parser.add_argument("--vary", nargs="+", action="append", default=[], metavar=("FLAG", "VALUE"), help=VARY_HELP)
    parser._negative_number_matcher = NEGATIVE_NUMBER  # argparse would take the value -1e-2 for a flag
    parser.add_option("--seeds", SEEDS)
    parser.add_option("--seed", FIRST_SEED)
    _add_running_flags(parser)
    add_plan_flags(parser)

    parser = add_command(root, "study", "Run a paper's whole experiment and write a report.", study, describe_sweep)
    parser.add_argument("game", metavar="GAME", help=GAME_HELP)
    parser.add_option("--seeds", SEEDS, default=None)
    parser.add_option("--budget", BUDGET, default=None)
    parser.add_list("--parts", "PART", help="Only these parts of the study.")
    parser.add_list("--arms", "ARM", help="Only these methods or curricula.")
    parser.add_argument("--quick", action="store_true", help="A rough report in about two minutes.")
    parser.add_argument("--redraw", action="store_true", help="Draw the report from the CSVs, without training.")
    _add_running_flags(parser)


def _add_running_flags(parser: Parser) -> None:
    parser.add_argument("--out", type=Path, metavar="FOLDER", help="Where the report and the raw results go.")
    parser.add_option("--cores", CORES, default=None)
    parser.add_argument("--cluster", metavar="ADDRESS", help="A Dask scheduler to spread the runs over.")


def sweep(arguments: Arguments) -> Report:
    from ai.agents.registry import load_player
    from ai.experiments.sweeps.custom import custom_sweep, digest
    from ai.experiments.sweeps.varying import MOST_RUNS, make_arms, read_varied

    game = settings_class(arguments.game)
    if not arguments.vary:
        raise UserError("Say what to vary, such as: --vary learning-rate 0.001 0.004")
    fixed = game_options(arguments) | typed_options(arguments, LEARNERS.values())
    if arguments.learner:
        fixed["learner"] = arguments.learner
    varied = read_varied(game, arguments.vary)
    arms = make_arms(game, fixed, varied)
    if (runs := len(arms) * arguments.seeds) > MOST_RUNS:
        raise UserError(f"That makes {runs:,} runs, and the limit is {MOST_RUNS:,}. Take fewer seeds or values.")
    folder = arguments.out or saves() / "sweeps" / "-".join((game.game, *list(varied)[:3], digest(arms)))
    design = custom_sweep(arms, folder)
    for arm in arms.values():
        plan = arm.plan(arguments.seed)
        plan.config.check_ready(plan.settings, load_player)
    (part,) = design.parts
    return _run(design, part.trials(range(arguments.seed, arguments.seed + arguments.seeds)), folder, arguments)


def study(arguments: Arguments) -> Report:
    from ai.experiments.studies import presets

    game = pick(arguments.game, GAMES, "game")
    folder = arguments.out or saves() / "studies" / (f"{game}-quick" if arguments.quick else game)
    trials = []
    if arguments.redraw:
        reason = "--redraw trains nothing, and draws all that the folder holds"
        refuse_flags(arguments, "seeds", "budget", "parts", "arms", "cores", "cluster", because=reason)
        if arguments.out:
            refuse_flags(arguments, "quick", because=reason)
    else:
        scale = (arguments.seeds, arguments.budget, arguments.quick)
        trials = presets.trials(game, arguments.parts, arguments.arms, *scale)
    return _run(presets.study(game), trials, folder, arguments)


def _run(design: "Sweep", trials: Sequence["Trial"], folder: Path, arguments: Arguments) -> Report:
    from ai.experiments.sweeps.running import run_trials

    if arguments.cluster:
        refuse_flags(arguments, "cores", because="the cluster's workers do the training")
    with progress_bar(design.name) as show:
        results, complete = run_trials(design, trials, folder, arguments.cores or 0, arguments.cluster, announce, show)
    if not results.runs and complete:
        raise UserError(f"{folder} holds no results to draw. Run the study first, or give its folder with --out.")
    from ai.experiments.sweeps.report import write_report

    report_file = write_report(design, results, folder)
    failed = [{"run": name, "reason": reason} for name, reason in results.failures().items()]
    return {"report": str(report_file), "runs": len(results.runs) - len(failed), "failed": failed, "complete": complete}


def describe_sweep(report: Report) -> str:
    lines = [f"The report on {counted(report['runs'], 'run')} is {report['report']}"]
    lines += [f"Failed: {run['run']}: {run['reason']}" for run in report["failed"]]
    if not report["complete"]:
        lines.append("It was stopped early. The same command goes on from here.")
    return "\n".join(lines)
