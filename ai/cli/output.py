"""Tables for standard output, and progress bars for standard error."""

import contextlib
import sys
from collections.abc import Iterable, Iterator, Sequence
from typing import Protocol

from ai.cli.command import Report
from game.options.formatting import counted

COLUMN_GAP = 2
UNLIMITED_WIDTH = 1_000_000


class ShowProgress(Protocol):
    def __call__(self, done: float, note: str = "", /) -> None: ...


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """A line for each row, never wrapped or cut, so that it can be searched. No cell is read as markup."""
    from rich.cells import cell_len
    from rich.console import Console
    from rich.segment import Segment, Segments
    from rich.table import Table

    # Each column is one tall cell of plain segments, which rich lays out many times faster than a cell for each value.
    grid = Table.grid()
    columns = []
    for values in zip(header, *rows, strict=True):
        texts = [" ".join(str(value).split()) for value in values]
        grid.add_column(width=max(map(cell_len, texts)) + COLUMN_GAP)
        columns.append(Segments(map(Segment, texts), new_lines=True))
    grid.add_row(*columns)
    lines = Segment.split_lines(Console(width=UNLIMITED_WIDTH).render(grid))
    return "\n".join("".join(segment.text for segment in line).rstrip() for line in lines)


def announce(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def describe_saved(report: Report) -> str:
    if "games" in report:
        return f"Saved {report['file']}, with {counted(report['games'], 'game')}"
    return f"Saved {report['file']}"


@contextlib.contextmanager
def _live_bar(title: str, total: float) -> Iterator[ShowProgress]:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

    columns = (
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TaskProgressColumn(),
        TextColumn("{task.fields[note]}", markup=False),
    )
    with Progress(*columns, console=Console(stderr=True), refresh_per_second=4, transient=True) as bar:
        task = bar.add_task(title, total=total, note="starting")
        yield lambda done, note="": bar.update(task, completed=done, note=note)


def _line_each_tenth(title: str, total: float) -> ShowProgress:
    written = {0}

    def write(done: float, note: str = "") -> None:
        tenth = int(10 * done / total)
        if tenth not in written:
            written.add(tenth)
            announce(f"{title}: {min(done / total, 1):.0%} {note}".rstrip())

    return write


def progress_bar(title: str, total: float = 1) -> contextlib.AbstractContextManager[ShowProgress]:
    if sys.stderr.isatty():
        return _live_bar(title, total)
    return contextlib.nullcontext(_line_each_tenth(title, total))
