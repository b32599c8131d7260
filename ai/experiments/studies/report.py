"""Draws a study's `report.md` and its figures from the raw results alone."""

from collections.abc import Iterator
from pathlib import Path

from ai.experiments.studies import bomberman, snake
from ai.experiments.studies.designs import STUDIES
from ai.experiments.studies.drawing import arms_run, table
from ai.experiments.studies.folder import REPORT_FILE, report_opening, with_checksum
from ai.experiments.studies.results import Results
from game.options.errors import UserError
from game.storage.writing import replacing

SECTIONS = {"bomberman": bomberman.sections, "snake": snake.sections}
METHOD = (
    "One run is one observation. Tables give the mean, its standard error (SE) and a 95% bootstrap interval. "
    "*Beats* is the chance that a run of the first arm ends above a run of the second. A difference is *within noise* "
    "where Welch's test gives p ≥ 0.05, with no correction for the number of comparisons. "
    "Bands are ± one SE."
)


def _paragraphs(game: str, results: Results, folder: Path) -> Iterator[str]:
    yield f"{report_opening(game)} {METHOD}"
    if failures := results.failures():
        yield "## Failed runs"
        yield "These are in no mean below."
        yield table(("Run", "Why"), ([name, " ".join(reason.split())] for name, reason in failures.items()))
    for part in STUDIES[game]:
        if arms_run(results, part):
            yield from SECTIONS[game](results, part, folder)
    if missing := [part.title for part in STUDIES[game] if not arms_run(results, part)]:
        yield "## Not run"
        yield "\n".join(f"- {title}" for title in missing)


def write_report(game: str, results: Results, folder: Path) -> Path:
    try:
        text = "\n\n".join(_paragraphs(game, results, folder))
    except KeyError as error:
        raise UserError(f"The results in {folder} have a row with no value for {error}.") from error
    with replacing(folder / REPORT_FILE) as draft:
        draft.write_text(with_checksum(text + "\n"), encoding="utf-8")
    return folder / REPORT_FILE
