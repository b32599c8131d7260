"""Reads a command line, carries it out, and prints its report or its mistake."""

import io
import json
import os
import sys
from collections.abc import Sequence

from ai.cli import baselines, bench, contests, evaluation, playing, sweeps, training
from ai.cli.command import PLAYER_HELP, Arguments
from ai.cli.signals import Terminated, signals_as_ctrl_c
from game.options.errors import UserError, explain
from game.options.flags import Parser

DESCRIPTION = "Play Bomberman and Snake against trained bots, and watch bots learn. With no command, opens the window."


def _print_version(arguments: Arguments) -> None:
    from importlib import metadata

    try:
        print(f"fusefang {metadata.version('fusefang')}")
    except metadata.PackageNotFoundError:
        raise UserError("It is not installed in this Python, so it has no version. Start it with ./run.") from None


def build_parser() -> Parser:
    root = Parser("fusefang", description=DESCRIPTION, epilog=PLAYER_HELP)
    root.set_defaults(action=playing.home)
    root.add_argument("--version", action="store_const", dest="action", const=_print_version, help="Print the version.")
    for group in (playing, training, baselines, evaluation, contests, sweeps, bench):
        group.add_commands(root)
    return root


def _prepare_process() -> None:
    # Small products gain nothing from more threads, and the other cores belong to the window and to other runs.
    for library in ("OMP", "OPENBLAS", "MKL"):
        os.environ.setdefault(f"{library}_NUM_THREADS", "1")
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")  # standard output is for the report alone
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")  # Windows gives pipes a code page


def _carry_out(words: Sequence[str]) -> None:
    arguments = build_parser().parse_args(words)
    report = arguments.action(arguments)
    if report is None:
        return
    text = json.dumps(report) if arguments.json else arguments.describe(report)
    print(text, flush=True)


def run(words: Sequence[str]) -> int:
    """Returns the exit code."""
    _prepare_process()
    try:
        with signals_as_ctrl_c():
            _carry_out(words)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python complains again as it exits
        return 1
    except (UserError, OSError) as error:
        print(f"fusefang: {explain(error)}", file=sys.stderr)
        return 1
    except Terminated as ending:
        return 128 + ending.signal_number
    except KeyboardInterrupt:
        return 130
    return 0
