"""The commands and flags that `fusefang` takes. `main` carries them out."""

from pathlib import Path
from typing import Any

from ai.bench import GROUPS
from ai.learners.registry import LEARNERS
from ai.training.export import Handicap
from ai.training.plan import BUDGET
from game.catalog import GAMES
from game.options.fields import CORES, SEED, Option
from game.options.flags import Parser, add_flags
from game.scores.protocol import EXPERIENCE, PACE, SET_SIZE

PLAYER_HELP = (
    "A PLAYER is human, a script (scripted, random, dodger, wait), a shipped bot (paper, easy, medium, hard, "
    "champion), the name of a run or saved bot, or the path to a bot's .safetensors or .py file."
)


def add_command(parent: Parser, name: str, about: str, reports: bool = True) -> Parser:
    parser = parent.add_command(name, about)
    parser.set_defaults(command=parser.prog.removeprefix("fusefang "))
    if reports:
        parser.add_argument("--json", action="store_true", help="Print one JSON object.")
    return parser


def add_game(parser: Parser, **how: Any) -> None:
    parser.epilog = PLAYER_HELP
    parser.add_argument("game", metavar="GAME", help="bomberman or snake", **how)
    for kind in GAMES.values():
        add_flags(parser, kind, kind.title)


def add_training_commands(root: Parser) -> None:
    new = add_command(root, "train", "Train a new run. Ctrl-C saves and stops.")
    add_game(new)
    new.add_argument("--learner", default="ppo", help="qlearning (Bomberman), dqn (Snake) or ppo (both; the default).")
    new.add_argument("--name", help="A name for the run.")
    new.add_option("--seed", SEED)
    old = add_command(root, "resume", "Go on with a run, or train a finished one further.")
    old.add_argument("name", metavar="NAME")
    for learner in LEARNERS.values():
        add_flags(new, learner, learner.learner)
        old.add_argument(f"--{learner.unit}", metavar="N", help=f"A larger budget for a {learner.learner} run.")
    for parser in (new, old):
        parser.add_argument("--watch", action="store_true", help="Train in the background and open the viewer.")
        parser.add_argument("--queue", action="store_true", help="Wait while other queued runs hold the free cores.")
    parser = add_command(root, "watch", "Open the viewer on a run.", reports=False)
    parser.add_argument("name", metavar="NAME", nargs="?")
    add_command(root, "runs", "List the runs.")
    parser = add_command(root, "bot", "Save a run's newest weights as a bot.")
    parser.add_argument("name", metavar="NAME")
    parser.add_argument("to", metavar="BOT", help="A name for the bot, or a path that ends in .safetensors.")
    add_flags(parser, Handicap, "play")


def add_baseline_commands(root: Parser) -> None:
    baseline = add_command(root, "baseline", "Record, show and share people's scores.", reports=False)
    parser = add_command(baseline, "record", "Open the window to record a set of games.", reports=False)
    add_game(parser, nargs="?")
    parser.add_argument("--name", help="Who is playing.")
    for flag, about in (("--level", EXPERIENCE), ("--pace", PACE), ("--games", SET_SIZE)):
        parser.add_option(flag, about)
    parser = add_command(baseline, "show", "Each person and group, beside the shipped bots.")
    parser.add_argument("game", metavar="GAME", nargs="?")
    parser.add_argument("--players", nargs="+", metavar="PLAYER", help="More players to measure on the same seeds.")
    parser = add_command(baseline, "export", "Write a CSV with a row for each game.")
    parser.add_argument("file", metavar="OUT.csv", type=Path, nargs="?")
    parser = add_command(baseline, "merge", "Add the games in other machines' scores.db.")
    parser.add_argument("files", metavar="OTHER.db", type=Path, nargs="+")


def add_measuring_commands(root: Parser) -> None:
    parser = add_command(root, "eval", "Measure a player over many games.")
    add_game(parser)
    parser.add_argument("--player", required=True, metavar="PLAYER")
    parser.add_argument("--opponent", nargs="+", metavar="PLAYER", help="Bomberman's other seats. (scripted)")
    parser.add_argument("--bare", action="store_true", help="Take away the bot's action mask and search.")
    parser.add_option("--games", Option(1000, "Games to play.", 1, 10_000_000))
    parser.add_option("--seed", SEED)

    parser = add_command(root, "tournament", "Rank players on the same seeds, from every seat.")
    add_game(parser)
    parser.add_argument("--players", nargs="+", required=True, metavar="PLAYER")
    parser.add_option("--games", Option(50, "Seeds that each line-up plays.", 1, 10_000))
    parser.add_option("--seed", SEED)
    parser.add_option("--cores", CORES)
    parser.add_argument("--out", type=Path, metavar="FOLDER", help="Where the replays go.")

    parser = add_command(root, "study", "Run a paper's whole experiment and write a report.")
    parser.add_argument("game", metavar="GAME", help="bomberman or snake")
    parser.add_option("--seeds", Option(1, "Runs of each arm.", 1, 1000), default=None)
    parser.add_option("--budget", BUDGET, default=None)
    parser.add_argument("--parts", nargs="+", default=(), metavar="PART", help="Only these parts of the study.")
    parser.add_argument("--arms", nargs="+", default=(), metavar="ARM", help="Only these methods or curricula.")
    parser.add_argument("--quick", action="store_true", help="A rough report in about two minutes.")
    parser.add_argument(
        "--redraw", action="store_true", help="Draw the report from the CSVs in --out, without training."
    )
    parser.add_argument("--out", type=Path, metavar="FOLDER", help="Where the report and the raw results go.")
    parser.add_option("--cores", CORES)
    parser.add_argument("--cluster", metavar="ADDRESS", help="A Dask scheduler to spread the runs over.")

    parser = add_command(root, "bench", "Measure speed against the targets.")
    parser.add_argument("--only", nargs="+", default=(), metavar="GROUP", help=f"Of: {', '.join(GROUPS)}.")


def build_parser() -> Parser:
    about = "Play Bomberman and Snake against trained bots, and watch bots learn. With no command, opens the window."
    root = Parser(prog="fusefang", description=about, epilog=PLAYER_HELP)
    root.set_defaults(command="", json=False)
    parser = add_command(root, "play", "Open the window on a game.", reports=False)
    add_game(parser)
    parser.add_argument("--players", nargs="+", metavar="PLAYER", help="Who sits in each seat.")
    parser.add_option("--seed", SEED, default=None)
    add_training_commands(root)
    add_baseline_commands(root)
    parser = add_command(root, "replay", "Watch a replay file, or make a video of it.")
    parser.add_argument("file", metavar="FILE", type=Path)
    parser.add_argument("--export", metavar="OUT.mp4|OUT.gif", type=Path)
    add_measuring_commands(root)
    return root
