"""Long jobs with a progress bar on standard error."""

import contextlib
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ai.training.launcher import train
from ai.training.processes import cores
from ai.training.run_folder import Run, Status
from game.core.settings import Settings
from game.options.errors import UserError
from game.options.formatting import duration, quantity

if TYPE_CHECKING:
    from ai.experiments.studies.designs import Trial


@contextlib.contextmanager
def progress_bar(title: str, total: float) -> Iterator[Callable[[float, str], None]]:
    """Yields a function that takes the amount done and a note. Into a file or pipe it writes a line a tenth."""
    if sys.stderr.isatty():
        from rich.console import Console
        from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

        columns = (
            TextColumn("{task.description}", markup=False),
            BarColumn(),
            TaskProgressColumn(),
            TextColumn("{task.fields[note]}", markup=False),
        )
        with Progress(*columns, console=Console(stderr=True), refresh_per_second=4, transient=True) as bar:
            task = bar.add_task(title, total=total, note="starting")
            yield lambda done, note: bar.update(task, completed=done, note=note)
    else:
        tenths = {0}

        def write(done: float, note: str) -> None:
            if (tenth := int(10 * done / total)) not in tenths:
                tenths.add(tenth)
                print(f"{title}: {min(done / total, 1):.0%} {note}", file=sys.stderr, flush=True)

        yield write


def train_with_bar(run: Run, queued: bool) -> dict[str, Any]:
    plan = run.plan()

    def note(status: Status) -> str:
        parts = [f"{quantity(status.steps_per_second)} steps/s"]
        parts += [status.size] if status.size else []
        parts += [f"{plan.settings.score} {status.curve[-1]:g}"] if status.curve else []
        return ", ".join(parts + ([] if status.seconds_left is None else [f"{duration(status.seconds_left)} left"]))

    with progress_bar(run.name, plan.budget) as show:
        status = train(run, lambda status: show(status.spent, note(status)), queued)
    report = {
        "name": run.name,
        "state": status.state,
        "games": status.games,
        "steps": status.steps,
        "seconds": status.seconds,
    }
    return report | ({"size": status.size} if status.size else {})


def evaluate_with_bar(
    settings: Settings, name: str, opponents: Sequence[str] | None, games: int, seed: int, bare: bool
) -> dict[str, Any]:
    from ai.agents.bot import Bot
    from ai.agents.registry import load_player
    from game.core.evaluation import evaluate
    from game.core.players import ExternalPlayer
    from game.core.rng import game_seeds

    if len(opponents or ()) > settings.per_board - 1:
        raise UserError(f"{settings} has room for {settings.per_board - 1} opponents, not {len(opponents or ())}.")
    player = load_player(name, settings)
    if bare:
        if not isinstance(player, Bot):
            raise UserError(f"'{name}' is not a trained bot, so it has no mask or search for --bare to take away.")
        player = player.but(mask=False, search=False)
    rivals = [load_player(rival, settings) for rival in opponents or ["scripted"]]
    threads = 1 if any(isinstance(seated, ExternalPlayer) for seated in (player, *rivals)) else cores()
    with progress_bar(name, games) as show:
        seeds = game_seeds("eval", seed, games)
        return evaluate(settings, player, rivals, seeds, lambda done: show(done, ""), threads).report()


def study_with_bar(game: str, todo: Sequence["Trial"], folder: Path, cores: int, cluster: str | None) -> dict[str, Any]:
    from ai.experiments.studies.running import run_trials

    with progress_bar(f"{game} study", 1) as show:
        results, complete = run_trials(todo, folder, cores, cluster, lambda text: print(text, file=sys.stderr), show)
    if not results.runs and complete:
        raise UserError(f"{folder} holds no results to draw. Run the study first, or give its folder with --out.")
    from ai.experiments.studies.report import write_report

    failed = [{"run": name, "reason": reason} for name, reason in results.failures().items()]
    return {
        "report": str(write_report(game, results, folder)),
        "runs": len(results.runs) - len(failed),
        "failed": failed,
        "complete": complete,
    }
