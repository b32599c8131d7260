"""`train`, `resume`, `watch`, `runs` and `bot`."""

import time
from typing import TYPE_CHECKING

from ai.cli.command import Arguments, Report, add_command, add_game, game_settings, refuse_flags
from ai.cli.output import describe_saved, progress_bar, table
from ai.cli.playing import open_window
from ai.learners.registry import DEFAULT_LEARNER, LEARNERS
from ai.learners.user_code import ChoiceOrCode, allow_code, code_in, read_code
from ai.training.export import Handicap, export_bot
from ai.training.plan import Plan
from ai.training.run_folder import Run, all_runs, find_run
from ai.training.status import Status
from game.options.errors import UserError, pick
from game.options.fields import SEED
from game.options.flags import Parser, add_flags, flag_of, given, refuse_unused
from game.options.formatting import ago, duration, figure, quantity

if TYPE_CHECKING:
    from game.ui.toolkit.screen import Screen
    from game.ui.window import Window


def add_commands(root: Parser) -> None:
    parser = add_command(root, "train", "Train a new run. Ctrl-C saves and stops.", train, describe_training)
    parser.add_argument("--name", help="A name for the run.")
    parser.add_option("--seed", SEED)
    add_plan_flags(parser)
    _add_background_flags(parser)

    description = "Go on with a run, or train a finished one further."
    parser = add_command(root, "resume", description, resume, describe_training)
    parser.add_argument("name", metavar="NAME")
    for unit in _budget_units():
        learners = " or ".join(name for name, learner in LEARNERS.items() if learner.unit == unit)
        parser.add_argument(f"--{unit}", metavar="N", help=f"A larger budget for a {learners} run.")
    for name in _code_options():
        parser.add_argument(flag_of(name), metavar="FILE.py", help="The file again, if the run was trained with one.")
    _add_background_flags(parser)

    parser = add_command(root, "watch", "Open the viewer on a run.", watch)
    parser.add_argument("name", metavar="NAME", nargs="?")

    add_command(root, "runs", "List the runs.", list_runs, describe_runs)

    parser = add_command(root, "bot", "Save a run's newest weights as a bot.", save_bot, describe_saved)
    parser.add_argument("name", metavar="NAME")
    parser.add_argument("to", metavar="BOT", help="A name for the bot, or a path that ends in .safetensors.")
    add_flags(parser, Handicap, "play")


def add_plan_flags(parser: Parser) -> None:
    """The game, the learner, and the settings of each."""
    parser.add_argument("--learner", metavar="|".join(LEARNERS), help=f"The learning algorithm. ({DEFAULT_LEARNER})")
    add_game(parser)
    for learner in LEARNERS.values():
        add_flags(parser, learner, learner.learner)


def _code_options() -> set[str]:
    options = (item for learner in LEARNERS.values() for item in learner.options().items())
    return {name for name, option in options if isinstance(option, ChoiceOrCode)}


def _budget_units() -> list[str]:
    return list(dict.fromkeys(learner.unit for learner in LEARNERS.values()))


def _add_background_flags(parser: Parser) -> None:
    parser.add_argument("--watch", action="store_true", help="Train in the background and open the viewer.")
    parser.add_argument("--queue", action="store_true", help="Wait while other queued runs hold the free cores.")


def _check_watch_flag(arguments: Arguments) -> None:
    """Before any run is made or changed."""
    if arguments.watch:
        from game.ui.toolkit.display import require_display

        refuse_flags(arguments, "json", because="--watch opens the window and reports nothing")
        require_display()


def train(arguments: Arguments) -> Report | None:
    from ai.training.launcher import new_run

    kind = LEARNERS[pick(arguments.learner or DEFAULT_LEARNER, LEARNERS, "learner")]
    typed = given(arguments, LEARNERS.values(), kind, kind.learner)
    settings = game_settings(arguments)
    plan = Plan.of(settings, kind.for_game(settings, typed), arguments.seed)
    refuse_unused(typed, plan.config.unused(plan.settings))
    _check_watch_flag(arguments)
    allow_code(plan.config)
    return _start(new_run(plan, arguments.name), arguments)


def _allow_files_named_again(run: Run, arguments: Arguments) -> None:
    config = run.plan().config
    kept = code_in(config)
    named = {name: getattr(arguments, name) for name in _code_options() if getattr(arguments, name) is not None}
    for name, path in named.items():
        if name not in kept:
            raise UserError(f"'{run.name}' was not trained with a file as its {name}, and a run cannot change it.")
        if read_code(path).source != kept[name].source:
            raise UserError(
                f"{path} differs from the {kept[name]} that '{run.name}' was trained with. "
                f"Name its copy, {run.code_copy(name)}, or start a new run."
            )
    if named.keys() == kept.keys():
        allow_code(config)


def resume(arguments: Arguments) -> Report | None:
    run = find_run(arguments.name)
    config = run.plan().config
    for unit in _budget_units():
        if unit != config.unit and getattr(arguments, unit) is not None:
            raise UserError(f"'{run.name}' is a {config.learner} run, so its budget is --{config.unit}.")
    _check_watch_flag(arguments)
    _allow_files_named_again(run, arguments)
    budget = getattr(arguments, config.unit)
    if budget is not None:
        run.extend(config.options()[config.unit].read(config.unit, budget))
    return _start(run, arguments)


def _start(run: Run, arguments: Arguments) -> Report | None:
    from ai.training.launcher import launch

    if not arguments.watch:
        return _train_here(run, arguments.queue)
    launch(run)
    _open_viewer(run)
    return None


def _train_here(run: Run, queued: bool) -> Report:
    from ai.training import launcher

    plan = run.plan()
    with progress_bar(run.name, plan.budget) as show:
        status = launcher.train(run, lambda status: show(status.spent, _progress_note(plan, status)), queued)
    report: Report = {
        "name": run.name,
        "state": status.state,
        "games": status.games,
        "steps": status.steps,
        "seconds": status.seconds,
    }
    if status.size:
        report["size"] = status.size
    report["next"] = f"fusefang watch {run.typed_name}"
    if status.state == "stopped":
        files = "".join(f' {flag_of(name)} "{run.code_copy(name)}"' for name in code_in(plan.config))
        report["next"] = f"fusefang resume {run.typed_name}{files}"
    return report


def _progress_note(plan: Plan, status: Status) -> str:
    parts = [f"{quantity(status.steps_per_second)} steps/s"]
    if status.size:
        parts.append(status.size)
    if status.curve:
        parts.append(f"{plan.settings.score} {status.curve[-1]:g}")
    if status.seconds_left is not None:
        parts.append(f"{duration(status.seconds_left)} left")
    return ", ".join(parts)


def describe_training(report: Report) -> str:
    size = f", on {report['size']}" if "size" in report else ""
    return (
        f"{report['name']} {report['state']} after {report['games']:,} games and {report['steps']:,} steps in "
        f"{duration(report['seconds'])}{size}. Next: {report['next']}"
    )


def watch(arguments: Arguments) -> None:
    if arguments.name:
        _open_viewer(find_run(arguments.name))
    else:
        open_window(lambda window: window.services.training_screen(window))


def _open_viewer(run: Run) -> None:
    def first_screen(window: "Window") -> "Screen":
        from ai.viewer.watch import Watch

        return Watch(window, run)

    open_window(first_screen)


def list_runs(arguments: Arguments) -> Report:
    return {"runs": [run.summary() for run in all_runs()]}


def _run_row(run: Report) -> tuple[str, ...]:
    if run["state"] == "damaged":
        return run["name"], run["state"], "", "", "", "", run["reason"]
    best = "" if run["best"] is None else figure(run["best"])
    active = ago(time.time() - run["updated"]) if run["updated"] else ""
    aids = "unknown" if run["aids"] is None else ", ".join(run["aids"]) or "none"
    return run["name"], run["state"], f"{run['done']:.0%}", best, aids, active, run["reason"] or run["about"]


def describe_runs(report: Report) -> str:
    if not report["runs"]:
        return "No runs yet. Start one with: fusefang train snake"
    return table(("NAME", "STATE", "DONE", "BEST", "AIDS", "ACTIVE", "WHAT"), map(_run_row, report["runs"]))


def save_bot(arguments: Arguments) -> Report:
    typed = given(arguments, [Handicap], Handicap, "a bot")
    handicap = Handicap.of(typed)
    run = find_run(arguments.name)
    refuse_unused(typed, handicap.unused(run.plan().settings))
    return {"file": str(export_bot(run, arguments.to, handicap))}
