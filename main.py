"""The `fusefang` command: the one place that joins `game` and `ai`.

Each command imports what it needs when it runs, so that `--help` and `runs` answer at once.
"""

import argparse
import json
import os
import sys
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from ai.export import Manner, export_bot
from ai.learners.configs import LEARNERS, Config
from game.catalog import GAMES
from game.errors import UserError, explain, pick
from game.flags import Parser, add_flags, given
from game.options import SEED, Option
from game.settings import Settings

if TYPE_CHECKING:
    from ai.runs import Run
    from game.ui.window import Screen, Services, Window

Arguments = argparse.Namespace
Report = dict[str, Any]
PLAYER_HELP = (
    "A PLAYER is human, a script (scripted, random, dodger, wait), a shipped bot (paper, easy, medium, hard, champion), "
    "the name of a run or saved bot, or the path to a bot's .safetensors or .py file."
)
GAMES_FLAG = Option(1000, "Games to play.", 1, 10_000_000)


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


def build_parser() -> Parser:
    parser = Parser(
        prog="fusefang", epilog=PLAYER_HELP,
        description="Play Bomberman and Snake against trained bots, and watch bots learn. With no command, opens the window.",
    )  # fmt: skip
    parser.set_defaults(command=lambda _: open_window(), json=False)
    commands = parser.add_subparsers(metavar="COMMAND")

    def command(
        name: str, action: Callable[[Arguments], Any], about: str, game: bool = False, reports: bool = True
    ) -> Parser:
        sub: Parser = commands.add_parser(name, help=about, description=about, epilog=PLAYER_HELP if game else None)
        sub.set_defaults(command=action, name_of_command=name)
        if game:
            sub.add_argument("game", metavar="GAME", help="bomberman or snake")
            for kind in GAMES.values():
                add_flags(sub, kind, kind.title)
        if reports:
            sub.add_argument("--json", action="store_true", help="Print one JSON object.")
        return sub

    sub = command("play", play, "Open the window on a game.", game=True, reports=False)
    sub.add_argument("--players", nargs="+", metavar="PLAYER", help="Who sits in each seat.")
    sub.add_option("--seed", SEED, default=None)

    sub = command("train", train, "Train a new run. Ctrl-C saves and stops.", game=True)
    sub.add_argument("--learner", default="ppo", help="qlearning (Bomberman), dqn (Snake) or ppo (both; the default).")
    sub.add_argument("--name", help="A name for the run.")
    sub.add_option("--seed", SEED)
    add_training_flags(sub)
    for learner in LEARNERS.values():
        add_flags(sub, learner, learner.learner)

    sub = command("resume", resume, "Go on with a run, or train a finished one further.")
    sub.add_argument("name", metavar="NAME")
    add_training_flags(sub)
    for learner in LEARNERS.values():
        sub.add_argument(f"--{learner.unit}", metavar="N", help=f"A larger budget for a {learner.learner} run.")

    command("watch", watch, "Open the viewer on a run.", reports=False).add_argument("name", metavar="NAME", nargs="?")
    command("runs", runs, "List the runs.")

    sub = command("bot", save_bot, "Save a run's newest weights as a bot.")
    sub.add_argument("name", metavar="NAME")
    sub.add_argument("to", metavar="BOT", help="A name for the bot, or a path that ends in .safetensors.")
    add_flags(sub, Manner, "how it plays")

    sub = command("eval", evaluate, "Measure a player over many games.", game=True)
    sub.add_argument("--player", required=True, metavar="PLAYER")
    sub.add_argument("--opponent", nargs="+", metavar="PLAYER", help="Bomberman's other seats. (scripted)")
    sub.add_argument("--bare", action="store_true", help="Take away the bot's action mask and search.")
    sub.add_option("--games", GAMES_FLAG)
    sub.add_option("--seed", SEED)
    return parser


def add_training_flags(parser: Parser) -> None:
    parser.add_argument("--watch", action="store_true", help="Train in the background and open the viewer.")
    parser.add_argument("--queue", action="store_true", help="Wait while other queued runs hold all the free cores.")


def main(words: Sequence[str] | None = None) -> int:
    # Small products gain nothing from more threads, and the other cores belong to the window and to other runs.
    for library in ("OMP", "OPENBLAS", "MKL"):
        os.environ.setdefault(f"{library}_NUM_THREADS", "1")
    try:
        arguments = build_parser().parse_args(sys.argv[1:] if words is None else words)
        report = arguments.command(arguments)
        if arguments.json:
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
