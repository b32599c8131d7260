"""The `fusefang` command: the one place that joins `game` and `ai`.

Each command imports what it needs when it runs, so that `--help` and `runs` answer at once.
"""

import argparse
import json
import os
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ai.bench import GROUPS, run_bench
from ai.export import Manner, export_bot
from ai.learners.configs import LEARNERS, Config
from game.catalog import GAMES
from game.errors import UserError, explain, pick
from game.files import export_path, new_file, saves
from game.flags import Parser, add_flags, given
from game.options import CORES, SEED, Option
from game.scores.protocol import LEVEL, PACE, SET_SIZE
from game.settings import Settings

if TYPE_CHECKING:
    from ai.runs import Run
    from game.ui.window import Screen, Services, Window

Arguments = argparse.Namespace
Report = dict[str, Any]
PLAYER_HELP = (
    "A PLAYER is human, a script (scripted, random, dodger, wait), a shipped bot (paper, easy, medium, hard, "
    "champion), the name of a run or saved bot, or the path to a bot's .safetensors or .py file."
)


def game_settings(arguments: Arguments) -> Settings:
    kind = GAMES[pick(arguments.game, GAMES, "game")]
    return kind.of(given(arguments, GAMES.values(), kind, kind.title))


def open_window(first: Callable[["Window"], "Screen"] | None = None) -> None:
    from game.ui.launch import run_window

    def services() -> "Services":
        from ai.viewer.desk import Desk

        return Desk()

    run_window(services, first)


def play(arguments: Arguments) -> None:
    kind = GAMES[pick(arguments.game, GAMES, "game")]
    asked = given(arguments, GAMES.values(), kind, kind.title)

    def first(window: "Window") -> "Screen":
        from game.ui.play import quick_game

        return quick_game(window, kind, asked, arguments.players, arguments.seed)

    open_window(first)


def watch_run(run: "Run | None") -> None:
    def first(window: "Window") -> "Screen":
        from ai.viewer.watch import Watch

        return Watch(window, run) if run else window.services.training_screen(window)

    open_window(first)


def watch(arguments: Arguments) -> None:
    from ai.runs import find_run

    watch_run(find_run(arguments.name) if arguments.name else None)


def train(arguments: Arguments) -> Report | None:
    from ai.runs import Plan
    from ai.training import new_run

    kind: type[Config] = LEARNERS[pick(arguments.learner, LEARNERS, "learner")]
    config = kind.of(given(arguments, LEARNERS.values(), kind, kind.learner))
    plan = Plan.of(game_settings(arguments), config, arguments.seed)
    if arguments.watch:
        from game.ui.launch import require_display

        require_display()
    return go_on(new_run(plan, arguments.name), arguments)


def resume(arguments: Arguments) -> Report | None:
    from ai.runs import find_run

    run = find_run(arguments.name)
    config = run.plan().config
    for unit in ("generations", "games", "steps"):
        if (budget := getattr(arguments, unit)) is not None:
            if unit != config.unit:
                raise UserError(f"'{run.name}' is a {config.learner} run, so its budget is --{config.unit}.")
            run.extend(config.options()[unit].read(unit, budget))
    return go_on(run, arguments)


def go_on(run: "Run", arguments: Arguments) -> Report | None:
    from ai.terminal import train_with_bar
    from ai.training import launch

    if not arguments.watch:
        return train_with_bar(run, queued=arguments.queue)
    launch(run)
    watch_run(run)
    return None


def runs(arguments: Arguments) -> Report:
    from ai.runs import all_runs

    return {"runs": [run.summary() for run in all_runs()]}


def save_bot(arguments: Arguments) -> Report:
    from ai.runs import find_run

    manner = Manner.of(given(arguments, [Manner], Manner, "a bot"))
    return {"file": str(export_bot(find_run(arguments.name), arguments.to, manner))}


def evaluate(arguments: Arguments) -> Report:
    from ai.terminal import evaluate_with_bar

    return evaluate_with_bar(
        game_settings(arguments), arguments.player, arguments.opponent, arguments.games, arguments.seed, arguments.bare
    )


def baseline_record(arguments: Arguments) -> None:
    settings = game_settings(arguments) if arguments.game else None

    def first(window: "Window") -> "Screen":
        from game.ui.record import Record

        return Record(window, settings, arguments.name, arguments.level, arguments.pace, arguments.games)

    open_window(first)


def baseline_show(arguments: Arguments) -> Report:
    from ai.roster import Everyone
    from game.scores.baselines import all_results
    from game.scores.store import Scores

    game = arguments.game and pick(arguments.game, GAMES, "game")
    return {"baselines": all_results(Scores(), Everyone(), game, arguments.players or ())}


def baseline_export(arguments: Arguments) -> Report:
    from game.scores.sharing import export
    from game.scores.store import Scores

    path = new_file(arguments.file, (".csv",)) if arguments.file else export_path("scores", ".csv")
    return {"file": str(path), "games": export(Scores(), path)}


def baseline_merge(arguments: Arguments) -> Report:
    from game.scores.sharing import merge
    from game.scores.store import Scores

    return vars(merge(Scores(), arguments.file))


def replay(arguments: Arguments) -> Report | None:
    from game.replay import load_replay
    from game.ui.launch import require_pygame_ce

    loaded = load_replay(arguments.file)
    if arguments.export:
        require_pygame_ce()
        from game.ui.video import FORMATS, export_video

        export_video(loaded, new_file(arguments.export, tuple(FORMATS)))
        return {"file": str(arguments.export)}

    def first(window: "Window") -> "Screen":
        from game.ui.replay_screen import ReplayScreen

        return ReplayScreen(window, loaded)

    open_window(first)
    return None


def tournament(arguments: Arguments) -> Report:
    from ai.terminal import progress_bar
    from ai.tournament import hold_tournament

    settings, folder = game_settings(arguments), arguments.out or export_path("tournament", "")
    with progress_bar("tournament", 1) as show:
        return hold_tournament(
            settings, arguments.players, arguments.games, arguments.seed, folder, arguments.cores, show
        )


def study(arguments: Arguments) -> Report:
    from ai.studies.designs import trials
    from ai.terminal import study_with_bar

    game = pick(arguments.game, GAMES, "game")
    todo = trials(game, arguments.parts, arguments.arms, arguments.seeds, arguments.budget, arguments.quick)
    folder = arguments.out or saves() / "studies" / (game + "-quick" * arguments.quick)
    return study_with_bar(game, [] if arguments.redraw else todo, folder, arguments.cores, arguments.cluster)


def bench(arguments: Arguments) -> Report:
    from ai.terminal import progress_bar

    with progress_bar("bench", 1) as show:
        return run_bench(arguments.only, show)


def add_command(
    parent: Parser, name: str, action: Callable[[Arguments], Any] | None, about: str, reports: bool = True
) -> Parser:
    parser = parent.add_command(name, about)
    parser.set_defaults(command=action, name_of_command=parser.prog.removeprefix("fusefang "))
    if reports:
        parser.add_argument("--json", action="store_true", help="Print one JSON object.")
    return parser


def add_game(parser: Parser, **how: Any) -> None:
    parser.epilog = PLAYER_HELP
    parser.add_argument("game", metavar="GAME", help="bomberman or snake", **how)
    for kind in GAMES.values():
        add_flags(parser, kind, kind.title)


def add_training_commands(root: Parser) -> None:
    new = add_command(root, "train", train, "Train a new run. Ctrl-C saves and stops.")
    add_game(new)
    new.add_argument("--learner", default="ppo", help="qlearning (Bomberman), dqn (Snake) or ppo (both; the default).")
    new.add_argument("--name", help="A name for the run.")
    new.add_option("--seed", SEED)
    old = add_command(root, "resume", resume, "Go on with a run, or train a finished one further.")
    old.add_argument("name", metavar="NAME")
    for learner in LEARNERS.values():
        add_flags(new, learner, learner.learner)
        old.add_argument(f"--{learner.unit}", metavar="N", help=f"A larger budget for a {learner.learner} run.")
    for parser in (new, old):
        parser.add_argument("--watch", action="store_true", help="Train in the background and open the viewer.")
        parser.add_argument("--queue", action="store_true", help="Wait while other queued runs hold the free cores.")
    add_command(root, "watch", watch, "Open the viewer on a run.", reports=False).add_argument(
        "name", metavar="NAME", nargs="?"
    )
    add_command(root, "runs", runs, "List the runs.")
    parser = add_command(root, "bot", save_bot, "Save a run's newest weights as a bot.")
    parser.add_argument("name", metavar="NAME")
    parser.add_argument("to", metavar="BOT", help="A name for the bot, or a path that ends in .safetensors.")
    add_flags(parser, Manner, "play")


def add_baseline_commands(root: Parser) -> None:
    baseline = add_command(root, "baseline", None, "Record, show and share people's scores.", reports=False)
    parser = add_command(
        baseline, "record", baseline_record, "Open the window to record a set of games.", reports=False
    )
    add_game(parser, nargs="?")
    parser.add_argument("--name", help="Who is playing.")
    for flag, about in (("--level", LEVEL), ("--pace", PACE), ("--games", SET_SIZE)):
        parser.add_option(flag, about)
    parser = add_command(baseline, "show", baseline_show, "Each person and group, beside the shipped bots.")
    parser.add_argument("game", metavar="GAME", nargs="?")
    parser.add_argument("--players", nargs="+", metavar="PLAYER", help="More players to measure on the same seeds.")
    parser = add_command(baseline, "export", baseline_export, "Write a CSV with a row for each game.")
    parser.add_argument("file", metavar="OUT.csv", type=Path, nargs="?")
    parser = add_command(baseline, "merge", baseline_merge, "Add the games in another machine's scores.db.")
    parser.add_argument("file", metavar="OTHER.db", type=Path)


def add_measuring_commands(root: Parser) -> None:
    parser = add_command(root, "eval", evaluate, "Measure a player over many games.")
    add_game(parser)
    parser.add_argument("--player", required=True, metavar="PLAYER")
    parser.add_argument("--opponent", nargs="+", metavar="PLAYER", help="Bomberman's other seats. (scripted)")
    parser.add_argument("--bare", action="store_true", help="Take away the bot's action mask and search.")
    parser.add_option("--games", Option(1000, "Games to play.", 1, 10_000_000))
    parser.add_option("--seed", SEED)

    parser = add_command(root, "tournament", tournament, "Rank players on the same seeds, from every seat.")
    add_game(parser)
    parser.add_argument("--players", nargs="+", required=True, metavar="PLAYER")
    parser.add_option("--games", Option(50, "Seeds that each line-up plays.", 1, 10_000))
    parser.add_option("--seed", SEED)
    parser.add_option("--cores", CORES)
    parser.add_argument("--out", type=Path, metavar="FOLDER", help="Where the replays go.")

    parser = add_command(root, "study", study, "Run a paper's whole experiment and write a report.")
    parser.add_argument("game", metavar="GAME", help="bomberman or snake")
    parser.add_option("--seeds", Option(1, "Runs of each arm.", 1, 1000), default=None)
    parser.add_option("--budget", Option(1, "Each run's generations, games or steps.", 1, 10**12), default=None)
    parser.add_argument("--parts", nargs="+", default=(), metavar="PART", help="Only these parts of the study.")
    parser.add_argument("--arms", nargs="+", default=(), metavar="ARM", help="Only these methods or curricula.")
    parser.add_argument("--quick", action="store_true", help="A rough report in about two minutes.")
    parser.add_argument(
        "--redraw", action="store_true", help="Draw the report from the CSVs in --out, without training."
    )
    parser.add_argument("--out", type=Path, metavar="FOLDER", help="Where the report and the raw results go.")
    parser.add_option("--cores", CORES)
    parser.add_argument("--cluster", metavar="ADDRESS", help="A Dask scheduler to spread the runs over.")

    parser = add_command(root, "bench", bench, "Measure speed against the targets.")
    parser.add_argument("--only", nargs="+", default=(), metavar="GROUP", help=f"Of: {', '.join(GROUPS)}.")


def build_parser() -> Parser:
    about = "Play Bomberman and Snake against trained bots, and watch bots learn. With no command, opens the window."
    root = Parser(prog="fusefang", description=about, epilog=PLAYER_HELP)
    root.set_defaults(command=lambda _: open_window(), json=False)
    parser = add_command(root, "play", play, "Open the window on a game.", reports=False)
    add_game(parser)
    parser.add_argument("--players", nargs="+", metavar="PLAYER", help="Who sits in each seat.")
    parser.add_option("--seed", SEED, default=None)
    add_training_commands(root)
    add_baseline_commands(root)
    parser = add_command(root, "replay", replay, "Watch a replay file, or make a video of it.")
    parser.add_argument("file", metavar="FILE", type=Path)
    parser.add_argument("--export", metavar="OUT.mp4|OUT.gif", type=Path)
    add_measuring_commands(root)
    return root


def main(words: Sequence[str] | None = None) -> int:
    # Small products gain nothing from more threads, and the other cores belong to the window and to other runs.
    for library in ("OMP", "OPENBLAS", "MKL"):
        os.environ.setdefault(f"{library}_NUM_THREADS", "1")
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")  # standard output is for the report alone
    try:
        arguments = build_parser().parse_args(sys.argv[1:] if words is None else words)
        if arguments.command is None:
            raise UserError(f"Say what to do. See `fusefang {arguments.name_of_command} --help`.")
        report = arguments.command(arguments)
        if report and arguments.json:
            print(json.dumps(report))
        elif report:
            from ai.reports import describe

            print(describe(arguments.name_of_command, report))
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
