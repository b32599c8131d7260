"""Starts a run, and lists the ones that there are."""

import functools
import time
from typing import Any

from ai.learners.config import Config
from ai.learners.registry import LEARNERS, learners_for
from ai.training.run_folder import Run, all_runs
from ai.viewer.compare import Compare
from ai.viewer.draft import Draft, start_race
from ai.viewer.run_commands import state_colour, training_commands
from ai.viewer.run_form import RunForm, start_and_watch
from ai.viewer.watch import Watch
from game.catalog import GAMES
from game.core.settings import Settings
from game.options.errors import UserError
from game.options.formatting import ago, figure
from game.ui.screens.forms import Form, setter
from game.ui.toolkit import widgets
from game.ui.toolkit.box import Box
from game.ui.toolkit.chart import draw_sparkline
from game.ui.toolkit.dialogs import Dialog, Prompt, choose_from, confirm
from game.ui.toolkit.focus import Spot, Ui
from game.ui.toolkit.jobs import Repeating
from game.ui.toolkit.screen import Command, header
from game.ui.toolkit.theme import BAD, FAINT, GAP, MUTED, ROW, SMALL, STRONG, TEXT
from game.ui.window import Window, WindowScreen


class Train(WindowScreen):
    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self.focus.name = "Start and watch"
        self._choose(Draft.usual())
        self._look()

    def _look(self) -> None:
        self.listed = [(run, run.summary()) for run in all_runs()]

    def _look_if_shown(self) -> None:
        """Keeps the order, so that a row does not move from under the pointer."""
        if self.window.stack and self.window.top is self:
            places = {run: place for place, (run, _) in enumerate(self.listed)}
            self.listed = [(run, run.summary()) for run in sorted(all_runs(), key=lambda run: places.get(run, -1))]

    def opened(self) -> None:
        self.poller = Repeating(self._look_if_shown, 1.0)

    def uncover(self) -> None:
        self.poller.wake()
        try:
            self.settings = self.draft.settings()
        except UserError:  # the full form was left with a mistake in it
            self._choose(Draft.usual(self.settings, self.draft.learner.learner))

    def close(self) -> None:
        self.poller.stop()

    def _choose(self, draft: Draft) -> None:
        self.draft, self.settings, self.accent = draft, draft.settings(), draft.game.accent

    def _choose_settings(self, settings: Settings) -> None:
        self._choose(Draft.usual(settings, self.draft.learner.learner))

    def _choose_learner(self, kind: type[Config]) -> None:
        self._choose(Draft.usual(self.settings, kind.learner))

    def _ask_race(self) -> None:
        def race(drafts: list[Draft]) -> None:
            self.window.open("Starting the race", lambda: Compare(self.window, start_race(drafts)))

        choose_from(
            self.window, "Start a race", self.draft.races(), race, "Runs beyond the free cores wait their turn."
        )

    def _watch(self, run: Run) -> None:
        self.window.open("Opening the run", lambda: Watch(self.window, run))

    def _compare(self, run: Run) -> None:
        self.window.open("Reading the runs", lambda: Compare(self.window, [run]))

    def _ask_deed(self, run: Run, summary: dict[str, Any]) -> None:
        window = self.window

        def delete() -> None:
            run.delete()
            self._look()

        answers = [
            Command(
                "R", "Rename", lambda: window.push(Prompt(window, "Rename the run", "", run.name, "Rename", run.rename))
            ),
            Command(
                "Del",
                "Delete",
                lambda: confirm(window, f"Delete {run.name}?", "Its weights and curves go for good.", "Delete", delete),
            ),
        ]
        if summary["state"] != "damaged":
            answers[:0] = [
                Command("W", "Watch", functools.partial(self._watch, run)),
                *training_commands(window, run, run.plan(), run.status()),
                Command("C", "Compare with others", functools.partial(self._compare, run)),
                Command("N", "Start a copy with changes", lambda: window.push(RunForm(window, Draft.of(run.plan())))),
            ]
        window.push(Dialog(window, run.name, summary["reason"] or summary["about"], answers))

    def commands(self) -> list[Command]:
        commands = [
            Command("A", "All settings", lambda: self.window.push(RunForm(self.window, self.draft))),
            Command("R", "Race", self._ask_race),
        ]
        if sound := [run for run, summary in self.listed if summary["state"] != "damaged"]:
            run = next((run for run in sound if self.focus.name == f"run {run.name}"), sound[0])
            commands += [
                Command("W", f"Watch {run.name}", functools.partial(self._watch, run)),
                Command("C", "Compare", functools.partial(self._compare, run)),
            ]
        return [*commands, *super().commands()]

    def _draw_form(self, ui: Ui, box: Box) -> None:
        form, draft, learner = Form(ui, box), self.draft, self.draft.learner
        form.game(draft.game, lambda kind: self._choose_settings(kind()))
        form.settings(self.settings, self._choose_settings)
        suited = [LEARNERS[name] for name in learners_for(self.settings)]
        form.choice("Learner", suited, learner, self._choose_learner, lambda kind: kind.title)
        if methods := draft.method_choices():
            form.choice(learner.method.capitalize(), methods, draft.texts[learner.method], draft.setter(learner.method))
        form.text(learner.unit.capitalize(), draft.texts[learner.unit], draft.setter(learner.unit))
        form.text("Name", draft.name, setter(draft, "name"), "numbered")
        ui.canvas.paragraph(learner.about, box.inset(0, 4), SMALL, MUTED)
        start = box.cut_bottom(46, 8).inset(0, 2)
        widgets.button(ui, start, "Start and watch", lambda: start_and_watch(self.window, draft), primary=True)
        for place, command in zip(box.cut_bottom(ROW).columns(1, 1), self.commands(), strict=False):
            widgets.button(ui, place, f"{command.label}…", command.run)

    def _draw_run(self, ui: Ui, row: Box, run: Run, summary: dict[str, Any]) -> None:
        canvas, state = ui.canvas, summary["state"]
        widgets.plate(ui, Spot(f"run {run.name}", row, functools.partial(self._ask_deed, run, summary)))
        inside = row.inset(12, 8)
        if state != "damaged":
            best, age = inside.cut_right(86, GAP).rows(1, 1, gap=0)
            if summary["best"] is not None:
                canvas.text(f"best {figure(summary['best'])}", best, STRONG._replace(size=14), TEXT, 1)
            canvas.text(ago(time.time() - summary["updated"]) if summary["updated"] else "", age, SMALL, FAINT, 1)
            draw_sparkline(
                canvas, inside.cut_right(96, GAP).inset(0, 4), summary["curve"], GAMES[summary["game"]].accent
            )
        if state not in ("damaged", "finished"):
            state += f" {summary['done']:.0%}"
        top, bottom = inside.rows(1, 1, gap=0)
        widgets.badge(canvas, top.cut_right(112), state, state_colour(summary["state"]))
        canvas.text(run.name, top, STRONG)
        canvas.text(summary["reason"] or summary["about"], bottom, SMALL, BAD if summary["reason"] else MUTED)

    def draw(self, ui: Ui, box: Box) -> None:
        header(ui.canvas, box, "Train", "A run trains in the background, and can outlive this window.")
        self._draw_form(ui, widgets.panel(ui.canvas, box.cut_left(360, GAP), "New run"))
        room, listed = widgets.panel(ui.canvas, box, "Runs"), self.listed
        if not listed:
            widgets.notice(ui.canvas, room, "No runs yet", "Choose Start and watch to see one learn.")
        for index, row in widgets.rows(ui, room, "runs", len(listed), 58):
            self._draw_run(ui, row, *listed[index])
