"""`bench`."""

from ai.bench import GROUPS, run_bench
from ai.cli.command import Arguments, Report, add_command
from ai.cli.output import progress_bar, table
from game.options.flags import Parser
from game.options.formatting import quantity

VERDICTS = {True: "met", False: "MISSED", None: ""}


def add_commands(root: Parser) -> None:
    parser = add_command(root, "bench", "Measure speed against the targets.", bench, describe_bench)
    parser.add_list("--only", "GROUP", help=f"Of: {', '.join(GROUPS)}.")


def bench(arguments: Arguments) -> Report:
    with progress_bar("bench") as show:
        return run_bench(arguments.only, show)


def _target(timing: Report) -> str:
    unit = "" if timing["ratio"] is None else "×"
    bounds = {"≥": timing["at_least"], "≤": timing["at_most"]}
    return " ".join(f"{sign} {bound:.3g}{unit}" for sign, bound in bounds.items() if bound)


def _timing_row(timing: Report) -> tuple[str, ...]:
    measured = f"{quantity(timing['value'])} {timing['unit']}"
    baseline = ""
    ratio = ""
    if timing["ratio"] is not None:
        baseline = f"{quantity(timing['baseline'])} ({timing['baseline_name']})"
        ratio = f"{timing['ratio']:.3g}×"
    return timing["name"], measured, baseline, ratio, _target(timing), VERDICTS[timing["met"]]


def describe_bench(report: Report) -> str:
    return table(("WHAT", "MEASURED", "BASELINE", "RATIO", "TARGET", ""), map(_timing_row, report["results"]))
