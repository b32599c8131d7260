"""Each command's report as text for a terminal. `--json` prints the same report as it is."""

import time
from collections.abc import Callable, Sequence
from typing import Any

from game.words import ago, between, duration, figure, label

Report = dict[str, Any]


def columns(rows: Sequence[Sequence[object]]) -> str:
    widths = [max(len(str(row[column])) for row in rows) for column in range(len(rows[0]))]
    return "\n".join(
        "  ".join(str(cell).ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip() for row in rows
    )


def _trained(report: Report) -> str:
    size = f", on {report['size']}" if "size" in report else ""
    name = f'"{report["name"]}"' if " " in report["name"] else report["name"]
    then = "resume" if report["state"] == "stopped" else "watch"
    return (f"{report['name']} {report['state']} after {report['games']:,} games and {report['steps']:,} steps in "
            f"{duration(report['seconds'])}{size}. Next: fusefang {then} {name}")  # fmt: skip


def _runs(report: Report) -> str:
    if not report["runs"]:
        return "No runs yet. Start one with: fusefang train snake"
    rows = [("NAME", "STATE", "DONE", "BEST", "ACTIVE", "WHAT")]
    for run in report["runs"]:
        if run["state"] == "damaged":
            rows.append((run["name"], run["state"], "", "", "", run["reason"]))
        else:
            best = "" if run["best"] is None else figure(run["best"])
            active = ago(time.time() - run["updated"]) if run["updated"] else ""
            rows.append((run["name"], run["state"], f"{run['done']:.0%}", best, active, run["reason"] or run["about"]))
    return columns(rows)


def _evaluation(report: Report) -> str:
    rows = [(f"{report['games']:,} games", "mean", "95% interval")]
    rows += [
        (label(name), figure(report[name]), between(report[f"{name}_ci"])) for name in report if f"{name}_ci" in report
    ]
    return columns(rows) + "\nEndings: " + ", ".join(f"{name} {share:.1%}" for name, share in report["endings"].items())


_DESCRIBERS: dict[str, Callable[[Report], str]] = {
    "train": _trained,
    "resume": _trained,
    "runs": _runs,
    "eval": _evaluation,
    "bot": lambda report: f"Saved {report['file']}",
}


def describe(command: str, report: Report) -> str:
    return _DESCRIBERS[command](report)
