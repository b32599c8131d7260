"""Draws a sweep's `report.md` and its figures from the raw results alone."""

from collections.abc import Iterator
from pathlib import Path

from ai.experiments.sweeps.folder import REPORT_FILE, Sweep, with_checksum
from ai.experiments.sweeps.results import Results
from ai.experiments.sweeps.tables import table
from game.options.errors import UserError
from game.storage.writing import replacing

METHOD = (
    "One run is one observation. Tables give the mean, its standard error (SE) and a 95% bootstrap interval. "
    "*Beats* is the chance that a run of the first arm ends above a run of the second. *p* is Welch's test, and "
    "*corrected p* allows for all the comparisons in its table, by Holm's method. A difference is *within noise* where "
    "that is 0.05 or more, which does not show that there is none. Bands are ± one SE."
)


def _paragraphs(sweep: Sweep, results: Results, folder: Path) -> Iterator[str]:
    yield f"{sweep.opening} {METHOD}"
    if failures := results.failures():
        yield "## Failed runs"
        yield "These are in no mean below."
        yield table(("Run", "Why"), failures.items())
    for part in sweep.parts:
        if results.arms_run(part):
            yield from sweep.sections(results, part, folder)
    if missing := [part.title for part in sweep.parts if not results.arms_run(part)]:
        yield "## Not run"
        yield "\n".join(f"- {title}" for title in missing)


def write_report(sweep: Sweep, results: Results, folder: Path) -> Path:
    try:
        text = "\n\n".join(_paragraphs(sweep, results, folder))
    except KeyError as error:
        raise UserError(f"The results in {folder} have a row with no value for {error}.") from error
    with replacing(folder / REPORT_FILE) as draft:
        draft.write_text(with_checksum(text + "\n"), encoding="utf-8")
    return folder / REPORT_FILE
