"""Draws a study's `report.md` and its figures from the raw results alone."""

import math
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ai.published import THESIS, THESIS_BEST
from ai.studies.designs import STUDIES, Part
from ai.studies.results import Results
from ai.studies.running import FINAL_GAMES
from ai.studies.statistics import bootstrap_interval, contest, standard_error
from game.files import replacing
from game.kernel import Array
from game.plots import thinned
from game.scores import baselines
from game.scores.store import Scores
from game.words import between, figure, label, quantity, signed

COLOURS = ("#E69F00", "#0072B2", "#009E73", "#CC79A7", "#D55E00", "#56B4E9", "#000000", "#8C6BB1")
METHOD = (
    "One run is one observation. Tables give the mean, its standard error (SE) and a 95% bootstrap interval. "
    "*Beats* is the chance that a run of the first arm ends above a run of the second. A difference is *within noise* "
    "where Welch's test gives p ≥ 0.05, with no correction for the number of comparisons. "
    "Bands are ± one SE."
)


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    return "\n".join(f"| {' | '.join(map(str, row))} |" for row in (header, ["---"] * len(header), *rows))


def with_error(values: Array) -> str:
    error = standard_error(values)
    return figure(values.mean()) + ("" if math.isnan(error) else f" ({figure(error, abs(values.mean()))})")


def versus(name: str, first: Array, second: Array) -> list[str]:
    found = contest(first, second)
    return [
        name,
        figure(found.difference),
        f"{found.beats:.2f}",
        "–" if math.isnan(found.p) else f"{found.p:.2g}",
        found.verdict,
    ]


def _arms(results: Results, part: Part) -> list[str]:
    return [arm for arm in part.arms if arm in results.arms(part.name)]


def _draw_curves(axes: Axes, results: Results, part: Part, across: str, measure: str, smoothing: float) -> None:
    for arm in _arms(results, part):
        x, colour = results.tests(part.name, arm, across).mean(axis=0), COLOURS[list(part.arms).index(arm)]
        runs = [thinned(arm, x, run, smoothing=smoothing) for run in results.tests(part.name, arm, measure)]
        values = np.array([run.y for run in runs])
        axes.plot(runs[0].x, values.mean(axis=0), color=colour, label=arm, linewidth=1.4)
        if len(runs) > 1:
            error = values.std(axis=0, ddof=1) / math.sqrt(len(runs))
            axes.fill_between(
                runs[0].x,
                values.mean(axis=0) - error,
                values.mean(axis=0) + error,
                color=colour,
                alpha=0.15,
                linewidth=0,
            )
    axes.set(xlabel=f"training {label(across).removeprefix('total ')}", ylabel=f"{label(measure)} in test games")
    axes.xaxis.set_major_formatter(lambda value, _: quantity(value))
    axes.grid(alpha=0.25)


def _save(picture: Figure, path: Path, caption: str) -> str:
    with replacing(path) as draft:
        picture.savefig(draft, dpi=110)
    return f"![{caption}]({path.name})"


def _thesis_sections(results: Results, part: Part, folder: Path) -> list[str]:
    arms, sections = _arms(results, part), []
    for number, measure in ((1, "win_rate"), (2, "points")):
        picture = Figure((9, 4.6), layout="constrained")
        axes = picture.subplots()
        _draw_curves(axes, results, part, "games", measure, 0)
        end = max(results.tests(part.name, arm, "games").max() for arm in arms)
        for arm in set(arms) & set(THESIS):
            axes.plot(end * 1.02, THESIS[arm][measure][0], "<", color=COLOURS[list(part.arms).index(arm)])
        axes.set_title(f"Figure 5.{number}, redrawn. Triangles mark the thesis's final means.")
        picture.legend(loc="outside right center", frameon=False)
        rows: list[Sequence[object]] = []
        for arm in arms:
            last, published = results.finals(part.name, arm, measure), THESIS.get(arm, {}).get(measure)
            fresh = results.finals(part.name, arm, f"own_{measure}")
            rows.append(
                [
                    arm,
                    len(last),
                    with_error(last),
                    between(bootstrap_interval(last)),
                    signed(f"{published[0]:g} ({published[1]:g})") if published else "not tried",
                    with_error(fresh),
                ]
            )
        header = (
            "Method",
            "Runs",
            "Last generation (SE)",
            "95% interval",
            "Thesis (SE)",
            f"{FINAL_GAMES} fresh games (SE)",
        )
        sections += [
            f"## Table 5.{number + 1}: {label(measure)}",
            table(header, rows),
            _save(picture, folder / f"figure-5-{number}.png", f"{label(measure)} by method"),
        ]
    curves = {
        arm: {measure: results.tests(part.name, arm, measure) for measure in ("win_rate", "points")} for arm in arms
    }
    spans = np.array_split(np.arange(min(curve["points"].shape[1] for curve in curves.values())), 5)
    spans = [span for span in spans if len(span)]
    for measure in ("win_rate", "points"):
        rows = [[arm, *(with_error(curves[arm][measure][:, span].mean(axis=1)) for span in spans)] for arm in arms]
        sections += [
            f"## {label(measure).capitalize()} along the way",
            table(("Generations", *(f"{span[0] + 1}–{span[-1] + 1}" for span in spans)), rows),
        ]
    rows = []
    for arm in arms:
        if (late := curves[arm]["win_rate"][:, spans[0][-1] :]).shape[1] > 1:
            falls = (np.maximum.accumulate(late, axis=1) - late).max(axis=1)
            rows.append([arm, with_error(np.abs(np.diff(late)).mean(axis=1)), with_error(falls)])
    sections += [
        "## Stability of the win rate, after the first fifth",
        table(("Method", "Mean change between generations (SE)", "Deepest fall from an earlier best (SE)"), rows),
    ]
    for leader in (arm for arm in (THESIS_BEST, "error-boltzmann") if arm in arms):
        rows = [
            versus(
                f"{arm}, {label(measure)}",
                *(results.finals(part.name, name, f"own_{measure}") for name in (leader, arm)),
            )
            for measure in ("points", "win_rate")
            for arm in arms
            if arm != leader
        ]
        sections += [
            f"## {leader} against the others, on the fresh games",
            table(("Against", "Difference", "Beats", "p", "Verdict"), rows),
        ]
    return sections


def _snake_sections(results: Results, part: Part, folder: Path) -> list[str]:
    assert part.common_board
    arms, board = _arms(results, part), part.common_board.board()
    picture = Figure((10, 4), layout="constrained")
    curve, policy = picture.subplots(1, 2)
    _draw_curves(curve, results, part, "total_steps" if part.name.startswith("ppo") else "games", "score", 0.05)
    for name, standing in baselines.lines(Scores(), part.common_board):
        if standing.kind == "group":
            curve.axhline(standing.mean, color="grey", linestyle="--", linewidth=1)
            curve.annotate(f"{name} humans", (0, standing.mean), xytext=(4, 3), textcoords="offset points")
    curve.set_title("Score on the board that it trains on")
    curve.legend(frameon=False)
    for arm in arms:
        policy.scatter(
            *(results.tests(part.name, arm, name) for name in ("score", "steps")),
            s=6,
            alpha=0.5,
            color=COLOURS[list(part.arms).index(arm)],
        )
    policy.set(xlabel="score", ylabel="steps in a game", title="Steps against score, a dot for each test")
    columns = ("own_score", "own_fill", "common_score", "common_fill")
    rows = [
        [
            arm,
            len(runs := results.finished(part.name, arm)),
            ", ".join(sorted({run["size"] for run in runs})),
            *(with_error(results.finals(part.name, arm, column)) for column in columns),
            between(bootstrap_interval(results.finals(part.name, arm, "common_score"))),
        ]
        for arm in arms
    ]
    header = (
        "Arm",
        "Runs",
        "Board reached",
        "Score there (SE)",
        "Fill there",
        f"Score on {board} (SE)",
        f"Fill on {board}",
        f"95% interval of the score on {board}",
    )
    sections = [f"## {part.title}", f"Each run's last weights, over {FINAL_GAMES} fresh games.", table(header, rows)]
    if len(arms) == 2:
        contests = [
            versus(f"score on {where}", *(results.finals(part.name, arm, column) for arm in arms))
            for where, column in (("its own board", columns[0]), (board, columns[2]))
        ]
        contests.append(
            versus("score over the whole run", *(results.tests(part.name, arm, "score").mean(axis=1) for arm in arms))
        )
        sections.append(table(("iee against fixed", "Difference", "Beats", "p", "Verdict"), contests))
    return [*sections, _save(picture, folder / f"{part.name}.png", part.title)]


def write_report(game: str, results: Results, folder: Path) -> Path:
    sections = [
        f"# The {game.capitalize()} study",
        f"Drawn by `fusefang study {game}` from `runs.csv` and `curves.csv`. {METHOD}",
    ]
    if failed := [row for row in results.runs.values() if row["state"] != "finished"]:
        sections += [
            "## Failed runs",
            "These are in no mean below.",
            table(("Run", "Why"), ([row["run"], " ".join(row["reason"].split())] for row in failed)),
        ]
    for part in STUDIES[game]:
        if _arms(results, part):
            sections += {"bomberman": _thesis_sections, "snake": _snake_sections}[game](results, part, folder)
    if missing := [part.title for part in STUDIES[game] if not _arms(results, part)]:
        sections += ["## Not run", "\n".join(f"- {title}" for title in missing)]
    with replacing(folder / "report.md") as draft:
        draft.write_text("\n\n".join(sections) + "\n", encoding="utf-8")
    return folder / "report.md"
