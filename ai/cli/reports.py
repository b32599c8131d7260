"""Each command's report as text for a terminal. `--json` prints the same report as it is."""

import time
from collections.abc import Callable, Sequence
from typing import Any

from game.options.formatting import ago, between, counted, duration, figure, label, quantity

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
    return (
        f"{report['name']} {report['state']} after {report['games']:,} games and {report['steps']:,} steps in "
        f"{duration(report['seconds'])}{size}. Next: fusefang {then} {name}"
    )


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


def _baselines(report: Report) -> str:
    tables = []
    for table in report["baselines"]:
        rows = [
            (row["name"], row["note"] or row["kind"], row["games"], figure(row["mean"]), between(row["mean_ci"]))
            for row in table["rows"]
        ]
        tables.append(
            table["terms"]
            + "\n"
            + columns([("WHO", "", "GAMES", f"MEAN {table['measure'].upper()}", "95% INTERVAL"), *rows])
        )
    return "\n\n".join(tables) or "No sets have been recorded yet. Record one with: fusefang baseline record"


def _merged(report: Report) -> str:
    lines = [
        f"Added {counted(report['added'], 'game')}. New people: {report['people_added']}. Already here: "
        f"{report['already_here']:,}. Refused: {len(report['refused']):,}."
    ]
    return "\n".join(
        lines + [f"Refused {game['name']}'s game {game['game']}: {game['reason']}" for game in report["refused"]]
    )


def _tournament(report: Report) -> str:
    table, notes = report["table"], [f"{counted(report['games'], 'game')}, whose replays are in {report['replays']}"]
    cells = {"PLAYER": [row["name"] for row in table]}
    if "draw_rate" in report:
        cells["RATING"] = [f"{row['rating']:.1f} ± {row['uncertainty']:.1f}" for row in table]
        seats = ", ".join(f"{rate:.1%}" for rate in report["seat_win_rates"])
        notes.insert(0, f"Drawn: {report['draw_rate']:.1%}. Won by each seat: {seats}.")
    for name in (name for name in table[0] if f"{name}_ci" in table[0]):
        means = [f"{figure(row[name])} ({between(row[f'{name}_ci'])})" for row in table]
        cells[f"{label(name).upper()} (95% INTERVAL)"] = means
    return "\n".join([columns([list(cells), *zip(*cells.values(), strict=True)]), *notes])


def _study(report: Report) -> str:
    lines = [f"The report on {counted(report['runs'], 'run')} is {report['report']}"]
    lines += [f"Failed: {run['run']}: {run['reason']}" for run in report["failed"]]
    return "\n".join(
        lines + ([] if report["complete"] else ["It was stopped early. The same command goes on from here."])
    )


def _timing(row: Report) -> tuple[str, ...]:
    baseline = ratio = times = ""
    if row["ratio"] is not None:
        baseline, ratio, times = f"{quantity(row['baseline'])} ({row['baseline_name']})", f"{row['ratio']:.3g}×", "×"
    bounds = [f"{sign} {row[name]:.3g}{times}" for sign, name in (("≥", "at_least"), ("≤", "at_most")) if row[name]]
    verdict = {True: "met", False: "MISSED", None: ""}[row["met"]]
    return row["name"], f"{quantity(row['value'])} {row['unit']}", baseline, ratio, " ".join(bounds), verdict


def _bench(report: Report) -> str:
    return columns([("WHAT", "MEASURED", "BASELINE", "RATIO", "TARGET", ""), *map(_timing, report["results"])])


def _saved(report: Report) -> str:
    return f"Saved {report['file']}" + (f", with {counted(report['games'], 'game')}" if "games" in report else "")


_DESCRIBERS: dict[str, Callable[[Report], str]] = {
    "train": _trained,
    "resume": _trained,
    "runs": _runs,
    "eval": _evaluation,
    "baseline show": _baselines,
    "baseline merge": _merged,
    "tournament": _tournament,
    "study": _study,
    "bench": _bench,
    "bot": _saved,
    "baseline export": _saved,
    "replay": _saved,
}


def describe(command: str, report: Report) -> str:
    return _DESCRIBERS[command](report)
