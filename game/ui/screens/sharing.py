"""Exporting scores, a class's report, and merging other people's files."""

import collections
import functools
from collections.abc import Callable
from concurrent.futures import Future
from pathlib import Path
from typing import NamedTuple

import pygame

from game.options.errors import UserError, explain
from game.options.formatting import counted
from game.scores import exporting
from game.scores.merging import SUFFIX, merge, score_files
from game.scores.progress import local_id
from game.scores.report.page import write_report
from game.scores.store import Scores
from game.storage.folders import export_path
from game.ui.input.event_queue import SCORES_DROPPED
from game.ui.toolkit import widgets
from game.ui.toolkit.box import Box
from game.ui.toolkit.dialogs import Dialog, Prompt, choose_from, dismissal
from game.ui.toolkit.focus import Spot, Ui
from game.ui.toolkit.jobs import Meter
from game.ui.toolkit.screen import Command, header
from game.ui.toolkit.theme import BAD, BODY, GAP, GOOD, MUTED, ROW, STRONG, WARN, Colour
from game.ui.window import Window, WindowScreen

HOW_TO_MERGE = (
    "Each person chooses Export, then A file to hand in. Drop those files on this window, or a folder of them. "
    "Merging a file twice does no harm."
)


def _save(window: Window, path: Path, write: Callable[[Path], object], meter: Meter | None = None) -> None:
    def say_where(_: object) -> None:
        copy = Command("C", "Copy the path", lambda: pygame.scrap.put_text(str(path)))
        window.push(Dialog(window, "Saved", str(path), [dismissal("OK"), copy]))

    window.wait_for("Saving", lambda: write(path), say_where, meter)


def _own_name(window: Window, scores: Scores) -> str:
    """A pupil gives their name for a set, and may never change the window's own."""
    recorded_here = (known.person for known in reversed(scores.sets()))
    names = (person.name for person in recorded_here if local_id(scores, person.name) == person.id)
    return next(names, window.preferences.name)


def ask_to_export(window: Window) -> None:
    scores = Scores()
    meter = Meter()

    def export(title: str, suffix: str, write: Callable[[Scores, Path], int], meter: Meter | None = None) -> None:
        _save(window, export_path(title, suffix), functools.partial(write, scores), meter)

    arrays = functools.partial(exporting.export_arrays, on_progress=meter.report)
    own_name = f"scores {_own_name(window, scores)}"
    choices = {
        "A file to hand in (.db)": lambda: export(own_name, SUFFIX, exporting.export_database),
        "A spreadsheet, a row for each game (.csv)": lambda: export("scores", ".csv", exporting.export_csv),
        "Every move, as data (.npz)": lambda: export("games", ".npz", arrays, meter),
    }
    choose_from(window, "Export", choices, lambda run: run(), "Each holds everyone's games, with their names.")


def ask_to_report(window: Window, extra: list[str]) -> None:
    def report(with_names: bool) -> None:
        def write(path: Path) -> None:
            write_report(Scores(), window.services.registry, path, with_names, extra=extra)

        _save(window, export_path("report", ".html"), write)

    text = "A page for a browser, with a figure, tables and a paragraph of method."
    choose_from(window, "The class's report", {"Without names": False, "With names": True}, report, text)


class Outcome(NamedTuple):
    file: str
    words: str
    colour: Colour
    details: str


def merge_file(path: Path) -> Outcome:
    """One bad file keeps no other from being merged."""
    name = str(Path(path.parent.name, path.name))
    try:
        merged = merge(Scores(), [path])
    except (UserError, OSError) as error:
        return Outcome(name, "Not merged: it cannot be read", BAD, explain(error))
    words = f"Added {counted(merged.added, 'game')}"
    if merged.already_here:
        words += f", {merged.already_here:,} already here"
    if not merged.refused:
        return Outcome(name, words, GOOD, f"{words}.")
    reasons = dict.fromkeys(f"A game of {game['name']}'s: {game['reason']}." for game in merged.refused)
    return Outcome(name, f"{words}, refused {len(merged.refused):,}", WARN, " ".join(list(reasons)[:4]))


class Merge(WindowScreen):
    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self.waiting: collections.deque[Path] = collections.deque()
        self.outcomes: list[Outcome] = []  # the latest first
        self.job: Future[Outcome] | None = None

    def add(self, path: Path) -> None:
        self.waiting.extend(score_files(path))

    def take(self, event: pygame.Event) -> bool:
        if event.type == SCORES_DROPPED:
            self.add(Path(event.file))
        return event.type == SCORES_DROPPED

    def update(self, seconds: float) -> None:
        if self.job and self.job.done():
            self.outcomes.insert(0, self.job.result())
            self.job = None
        if self.job is None and self.waiting:
            self.job = self.window.prepare(functools.partial(merge_file, self.waiting.popleft()))

    def _ask_path(self) -> None:
        def add(text: str) -> None:
            if not (typed := text.strip().strip("\"'")):
                raise UserError("Type the path of a file or a folder.")
            self.add(Path(typed).expanduser())

        self.window.push(Prompt(self.window, "Merge", "The path of a file, or of a folder of them.", "", "Merge", add))

    def _leave(self) -> None:
        if self.job:
            stop = Command("", "Stop and leave", self.window.pop)
            text = "What has been merged stays. The other files can be merged later."
            self.window.push(Dialog(self.window, "Still merging", text, [dismissal("Stay"), stop]))
        else:
            self.window.pop()

    def commands(self) -> list[Command]:
        return [Command("P", "Merge a file or folder…", self._ask_path), Command("Esc", "Back", self._leave)]

    def _explain(self, outcome: Outcome) -> None:
        self.window.push(Dialog(self.window, Path(outcome.file).name, outcome.details))

    def draw(self, ui: Ui, box: Box) -> None:
        canvas = ui.canvas
        progress = f"Replaying each game to check its score: {counted(len(self.waiting) + 1, 'file')} to go."
        header(canvas, box, "Merge", progress if self.job else "Adds other people's score files to yours.")
        widgets.command_button(ui, box.cut_top(ROW, GAP).cut_left(260), self.commands()[0], primary=True)
        room = widgets.panel(canvas, box).inset(0, 4)
        if not self.outcomes:
            widgets.notice(canvas, room, "Merging…" if self.job else "Drop files here", HOW_TO_MERGE)
        for index, row in widgets.rows(ui, room, "files", len(self.outcomes), 40):
            outcome = self.outcomes[index]
            widgets.plate(ui, Spot(f"file {index}", row, functools.partial(self._explain, outcome)))
            name, words, why = row.inset(14, 0).columns(4, 4, 0.8)
            canvas.text(outcome.file, name, STRONG)
            canvas.text(outcome.words, words, BODY, outcome.colour)
            if outcome.colour != GOOD:
                canvas.text("Why?", why, BODY, MUTED, 1)
