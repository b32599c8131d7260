"""The `fusefang` command: the one place that joins `game` and `ai`.

Each command imports what it needs when it runs, so that `--help` and `runs` answer at once.
"""

import argparse
import json
import os
import sys
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from ai.bench import run_bench
from ai.cli.arguments import build_parser
from ai.learners.config import Config
from ai.learners.registry import LEARNERS
from ai.training.export import Handicap, export_bot
from game.catalog import GAMES
from game.core.settings import Settings
from game.options.errors import UserError, explain, pick
from game.options.flags import given
from game.storage.folders import export_path, saves
from game.storage.writing import new_file

if TYPE_CHECKING:
    from ai.training.run_folder import Run
    from game.ui.toolkit.screen import Screen
    from game.ui.window import Services, Window

Arguments = argparse.Namespace
Report = dict[str, Any]


def game_settings(arguments: Arguments) -> Settings:
    kind = GAMES[pick(arguments.game, GAMES, "game")]
    return kind.of(given(arguments, GAMES.values(), kind, kind.title))


def open_window(first: Callable[["Window"], "Screen"] | None = None) -> None:
    from game.ui.launch import run_window

    def services() -> "Services":
        from ai.viewer.services import TrainingServices

        return TrainingServices()

    run_window(services, first)


def play(arguments: Arguments) -> None:
    kind = GAMES[pick(arguments.game, GAMES, "game")]
    asked = given(arguments, GAMES.values(), kind, kind.title)

    def first(window: "Window") -> "Screen":
        from game.ui.screens.play import quick_game

        return quick_game(window, kind, asked, arguments.players, arguments.seed)

    open_window(first)


def watch_run(run: "Run | None") -> None:
    def first(window: "Window") -> "Screen":
        from ai.viewer.watch import Watch

        return Watch(window, run) if run else window.services.training_screen(window)

    open_window(first)


def watch(arguments: Arguments) -> None:
    from ai.training.run_folder import find_run

    watch_run(find_run(arguments.name) if arguments.name else None)


def train(arguments: Arguments) -> Report | None:
    from ai.training.launcher import new_run
    from ai.training.plan import Plan

    kind: type[Config] = LEARNERS[pick(arguments.learner, LEARNERS, "learner")]
    config = kind.of(given(arguments, LEARNERS.values(), kind, kind.learner))
    plan = Plan.of(game_settings(arguments), config, arguments.seed)
    if arguments.watch:
        from game.ui.toolkit.display import require_display

        require_display()
    return go_on(new_run(plan, arguments.name), arguments)


def resume(arguments: Arguments) -> Report | None:
    from ai.training.run_folder import find_run

    run = find_run(arguments.name)
    config = run.plan().config
    for unit in ("generations", "games", "steps"):
        if (budget := getattr(arguments, unit)) is not None:
            if unit != config.unit:
                raise UserError(f"'{run.name}' is a {config.learner} run, so its budget is --{config.unit}.")
            run.extend(config.options()[unit].read(unit, budget))
    return go_on(run, arguments)


def go_on(run: "Run", arguments: Arguments) -> Report | None:
    from ai.cli.terminal import train_with_bar
    from ai.training.launcher import launch

    if not arguments.watch:
        return train_with_bar(run, queued=arguments.queue)
    launch(run)
    watch_run(run)
    return None


def runs(arguments: Arguments) -> Report:
    from ai.training.run_folder import all_runs

    return {"runs": [run.summary() for run in all_runs()]}


def save_bot(arguments: Arguments) -> Report:
    from ai.training.run_folder import find_run

    handicap = Handicap.of(given(arguments, [Handicap], Handicap, "a bot"))
    return {"file": str(export_bot(find_run(arguments.name), arguments.to, handicap))}


def evaluate(arguments: Arguments) -> Report:
    from ai.cli.terminal import evaluate_with_bar

    return evaluate_with_bar(
        game_settings(arguments), arguments.player, arguments.opponent, arguments.games, arguments.seed, arguments.bare
    )


def baseline_record(arguments: Arguments) -> None:
    settings = game_settings(arguments) if arguments.game else None

    def first(window: "Window") -> "Screen":
        from game.ui.screens.record import Record

        return Record(window, settings, arguments.name, arguments.level, arguments.pace, arguments.games)

    open_window(first)


def baseline_show(arguments: Arguments) -> Report:
    from ai.agents.registry import PlayerRegistry
    from game.scores.baselines import all_results
    from game.scores.store import Scores

    game = arguments.game and pick(arguments.game, GAMES, "game")
    return {"baselines": all_results(Scores(), PlayerRegistry(), game, arguments.players or ())}


def baseline_export(arguments: Arguments) -> Report:
    from game.scores.exporting import export
    from game.scores.store import Scores

    path = new_file(arguments.file, (".csv",)) if arguments.file else export_path("scores", ".csv")
    return {"file": str(path), "games": export(Scores(), path)}


def baseline_merge(arguments: Arguments) -> Report:
    from ai.cli.terminal import progress_bar
    from game.scores.merging import merge
    from game.scores.store import Scores

    with progress_bar("merge", 1) as show:
        return vars(merge(Scores(), arguments.files, lambda share: show(share, "")))


def replay(arguments: Arguments) -> Report | None:
    from game.session.replay import load_replay
    from game.ui.toolkit.display import require_pygame_ce

    loaded = load_replay(arguments.file)
    if arguments.export:
        require_pygame_ce()
        from ai.cli.terminal import progress_bar
        from game.ui.board.video import FORMATS, export_video

        with progress_bar("video", 1) as show:
            export_video(loaded, new_file(arguments.export, tuple(FORMATS)), lambda share: show(share, ""))
        return {"file": str(arguments.export)}

    def first(window: "Window") -> "Screen":
        from game.ui.screens.replay_screen import ReplayScreen

        return ReplayScreen(window, loaded)

    open_window(first)
    return None


def tournament(arguments: Arguments) -> Report:
    from ai.cli.terminal import progress_bar
    from ai.experiments.tournament import hold_tournament

    settings, folder = game_settings(arguments), arguments.out or export_path("tournament", "")
    with progress_bar("tournament", 1) as show:
        return hold_tournament(
            settings, arguments.players, arguments.games, arguments.seed, folder, arguments.cores, show
        )


def study(arguments: Arguments) -> Report:
    from ai.cli.terminal import study_with_bar
    from ai.experiments.studies.designs import trials

    game = pick(arguments.game, GAMES, "game")
    todo = trials(game, arguments.parts, arguments.arms, arguments.seeds, arguments.budget, arguments.quick)
    folder = arguments.out or saves() / "studies" / (f"{game}-quick" if arguments.quick else game)
    return study_with_bar(game, [] if arguments.redraw else todo, folder, arguments.cores, arguments.cluster)


def bench(arguments: Arguments) -> Report:
    from ai.cli.terminal import progress_bar

    with progress_bar("bench", 1) as show:
        return run_bench(arguments.only, show)


COMMANDS: dict[str, Callable[[Arguments], Report | None]] = {
    "": lambda _: open_window(),
    "play": play,
    "train": train,
    "resume": resume,
    "watch": watch,
    "runs": runs,
    "bot": save_bot,
    "eval": evaluate,
    "baseline record": baseline_record,
    "baseline show": baseline_show,
    "baseline export": baseline_export,
    "baseline merge": baseline_merge,
    "replay": replay,
    "tournament": tournament,
    "study": study,
    "bench": bench,
}


def main(words: Sequence[str] | None = None) -> int:
    # Small products gain nothing from more threads, and the other cores belong to the window and to other runs.
    for library in ("OMP", "OPENBLAS", "MKL"):
        os.environ.setdefault(f"{library}_NUM_THREADS", "1")
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")  # standard output is for the report alone
    try:
        arguments = build_parser().parse_args(sys.argv[1:] if words is None else words)
        if arguments.command not in COMMANDS:
            raise UserError(f"Say what to do. See `fusefang {arguments.command} --help`.")
        report = COMMANDS[arguments.command](arguments)
        if report and arguments.json:
            print(json.dumps(report))
        elif report:
            from ai.cli.reports import describe

            print(describe(arguments.command, report))
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python complains again as it exits
        return 1
    except (UserError, OSError) as error:
        print(f"fusefang: {explain(error)}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


if __name__ == "__main__":
    sys.exit(main())
