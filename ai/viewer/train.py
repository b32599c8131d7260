"""Starts a run, and lists the ones that there are."""

import functools
import time
from typing import Any, NamedTuple

from ai.learners.registry import LEARNERS, learners_for
from ai.learners.user_code import code_in
from ai.training.run_folder import Run, all_runs
from ai.training.standby import Standby
from ai.viewer.compare import Compare
from ai.viewer.draft import Draft, start_race
from ai.viewer.examples import example_runs
from ai.viewer.lab import shaping
from ai.viewer.run_commands import state_colour, training_commands
from ai.viewer.run_form import RunForm, open_rewards, start_and_watch
from ai.viewer.story import facts, glossary
from ai.viewer.watch import Watch
from game.catalog import GAMES
from game.core.settings import Settings
from game.options.errors import UserError
from game.options.formatting import ago, figure, label
from game.ui.screens.editor.map_row import MapRow
from game.ui.screens.forms import Form, setter
from game.ui.toolkit import widgets
from game.ui.toolkit.box import Box
from game.ui.toolkit.chart import draw_sparkline
from game.ui.toolkit.dialogs import Dialog, Prompt, choose_from, confirm
from game.ui.toolkit.focus import Spot, Ui
from game.ui.toolkit.jobs import Repeating
from game.ui.toolkit.screen import Command, header
from game.ui.toolkit.theme import BAD, BODY, FAINT, GAP, MUTED, ROW, SMALL, STRONG, TEXT
from game.ui.window import Window, WindowScreen

RUN_ROW = 58
ABOUT_ROWS = {
    "Game": "Which game it learns.",
    "Learner": "The method by which it learns.",
    "Sees": "What the network is fed. With just the board it learns all by itself; a look-ahead is hand-written help.",
    "Name": "What the run is called, in the list and among the opponents.",
    "Start and watch": "Trains a new network from nothing, in the background, and shows it learning.",
    "All settings…": "Every setting of the game and the learner.",
    "Rewards…": "What each event earns it, and which parts of the board it sees.",
    "Guided experiments": "Six questions, each answered by two short runs of your own.",
    "Race…": "Starts several variants of this run at once, and draws their curves together.",
}


class CompactForm(Form):
    """Ten rows fit above the buttons."""

    def row(self, title: str) -> Box:
        row = self.box.cut_top(32, 6)
        self.ui.canvas.text(title, row.cut_left(self.indent), BODY, MUTED)
        return row


class Listed(NamedTuple):
    run: Run
    summary: dict[str, Any]
    about: str  # with its aids first, so that they are never cut off

    @classmethod
    def of(cls, run: Run) -> "Listed":
        summary = run.summary()
        try:
            return cls(run, summary, f"{facts.aids_text(run.plan())} · {summary['about']}")
        except (UserError, OSError, KeyError):
            return cls(run, summary, "")

    @property
    def is_damaged(self) -> bool:
        return bool(self.summary["state"] == "damaged")


class Train(WindowScreen):
    def __init__(self, window: Window, stand_by: bool = False) -> None:
        """With `stand_by`, a trainer starts loading while the person is still choosing."""
        super().__init__(window)
        self.focus.name = "Start and watch"
        self.draft = Draft()
        self.accent = self.draft.settings.accent
        self.listed = [Listed.of(run) for run in all_runs()]
        self.examples = [Listed.of(run) for run in example_runs()]
        self._stands_by = stand_by
        self._standby = Standby()
        self._map_row = MapRow()

    def choose_settings(self, settings: Settings) -> None:
        """For the map editor."""
        self.draft.choose_settings(settings)
        self.accent = settings.accent

    def _look_if_shown(self) -> None:
        """Keeps the order, so that a row does not move from under the pointer."""
        if self.window.stack and self.window.top is self:
            places = {listed.run: place for place, listed in enumerate(self.listed)}
            self.listed = [Listed.of(run) for run in sorted(all_runs(), key=lambda run: places.get(run, -1))]

    def opened(self) -> None:
        self.poller = Repeating(self._look_if_shown, 1.0)

    def uncover(self) -> None:
        self.poller.wake()
        self.draft.game_changes = {}  # the full form may have been left with a mistake in it

    def close(self) -> None:
        self.poller.stop()
        self._standby.dismiss()

    def update(self, seconds: float) -> None:
        self.accent = self.draft.settings.accent
        if self._stands_by:
            self._standby.start()

    def _open_form(self, draft: Draft) -> None:
        self.window.push(RunForm(self.window, draft, self._standby.hand_over))

    def _open_guided(self) -> None:
        self.window.open("Reading your runs", self._guided)

    def _guided(self) -> WindowScreen:
        from ai.viewer.guided import Guided  # its statistics are slow to import

        return Guided(self.window, self._standby.hand_over)

    def _ask_race(self) -> None:
        def race(drafts: list[Draft]) -> None:
            self.window.open("Starting the race", lambda: Compare(self.window, start_race(drafts)))

        text = "Runs beyond the free cores wait their turn."
        choose_from(self.window, "Start a race", self.draft.races(), race, text)

    def _watch(self, run: Run) -> None:
        self.window.open("Opening the run", lambda: Watch(self.window, run))

    def _compare(self, run: Run) -> None:
        self.window.open("Reading the runs", lambda: Compare(self.window, [run]))

    def _ask_name(self, run: Run) -> None:
        self.window.push(Prompt(self.window, "Rename the run", "", run.name, "Rename", run.rename))

    def _ask_to_delete(self, run: Run) -> None:
        def delete() -> None:
            run.delete()
            self.listed = [listed for listed in self.listed if listed.run != run]

        confirm(self.window, f"Delete {run.name}?", "Its weights and curves go for good.", "Delete", delete)

    def _open_menu(self, listed: Listed) -> None:
        run = listed.run
        answers = []
        if not listed.is_damaged:
            plan = run.plan()
            answers.append(Command("W", "Watch", functools.partial(self._watch, run)))
            answers += training_commands(self.window, run, plan, run.status())
            answers.append(Command("C", "Compare with others", functools.partial(self._compare, run)))
            if not plan.is_foreign and not code_in(plan.config):  # only a command may name code to run
                answers.append(Command("N", "Start a copy with changes", lambda: self._open_form(Draft.of(plan))))
        answers.append(Command("R", "Rename", functools.partial(self._ask_name, run)))
        answers.append(Command("Del", "Delete", functools.partial(self._ask_to_delete, run)))
        self.window.push(Dialog(self.window, run.name, listed.summary["reason"] or listed.about, answers))

    def commands(self) -> list[Command]:
        commands = [
            Command("A", "All settings", lambda: self._open_form(self.draft)),
            Command("E", "Rewards", lambda: open_rewards(self.window, self.draft, self._standby.hand_over)),
            Command("R", "Race", self._ask_race),
            Command("G", "Guided experiments", self._open_guided),
        ]
        runs = {f"run {listed.run.name}": listed.run for listed in self.listed if not listed.is_damaged}
        runs |= {f"example {listed.run.name}": listed.run for listed in self.examples}
        if runs:
            run = runs.get(self.focus.name or "") or next(iter(runs.values()))
            commands.append(Command("W", f"Watch {run.name}", functools.partial(self._watch, run)))
            commands.append(Command("C", "Compare", functools.partial(self._compare, run)))
        return [*commands, *super().commands()]

    def _draw_learner(self, form: Form) -> None:
        draft = self.draft
        learner = draft.learner
        texts = draft.texts()
        suited = [LEARNERS[name] for name in learners_for(draft.settings)]
        form.choice("Learner", suited, learner, draft.choose_learner, lambda kind: kind.title)
        if "encoding" in learner.options():
            encodings = tuple(draft.settings.encodings)
            choose = draft.setter("encoding")
            form.choice("Sees", encodings, texts["encoding"], choose, lambda name: glossary.ENCODINGS.get(name, name))
        if methods := draft.method_choices():
            form.choice(learner.method.capitalize(), methods, texts[learner.method], draft.setter(learner.method))
        form.text(learner.unit.capitalize(), texts[learner.unit], draft.setter(learner.unit))

    def _explain_form(self, ui: Ui, box: Box) -> None:
        options = self.draft.settings.options() | self.draft.learner.options()
        meanings = {label(name).capitalize(): option.meaning for name, option in options.items()} | ABOUT_ROWS
        for spot in ui.spots:
            is_labelled = spot.adjust or spot.entry
            row = Box(box.x, spot.box.y, box.w, spot.box.h) if is_labelled else spot.box
            ui.explain(row, meanings.get(spot.name, ""))

    def _draw_form(self, ui: Ui, box: Box) -> None:
        draft = self.draft
        form = CompactForm(ui, box)
        form.game(type(draft.settings), lambda kind: draft.choose_settings(kind()))
        form.settings(draft.settings, draft.choose_settings)
        self._map_row.draw(form, draft.settings, draft.choose_settings)
        self._draw_learner(form)
        form.text("Name", draft.name, setter(draft, "name"), "numbered")
        start = box.cut_bottom(46, 8).inset(0, 2)
        widgets.button(ui, start, "Start and watch", self._start, primary=True)
        for place, command in zip(
            box.cut_bottom(ROW, 4).columns(1.35, 1.15, 0.9, gap=8), self.commands(), strict=False
        ):
            widgets.button(ui, place, f"{command.label}…", command.run)
        about = f"{draft.learner.about} {glossary.about_aids(draft.config().aids(draft.settings))}"
        if shaping.is_changed(draft):
            ui.canvas.text("With your own rewards or senses.", box.cut_top(17), SMALL, ui.accent)
        for line in ui.canvas.lines(about, box.w, SMALL):
            if box.h >= 17:
                ui.canvas.text(line, box.cut_top(17), SMALL, MUTED)
        self._explain_form(ui, box)

    def _start(self) -> None:
        start_and_watch(self.window, self.draft, self._standby.hand_over)

    def _draw_run(self, ui: Ui, row: Box, listed: Listed) -> None:
        canvas = ui.canvas
        summary = listed.summary
        state = summary["state"]
        ui.explain(row, summary["reason"] or f"{listed.about}. The line is its score in tests, from first to last.")
        widgets.plate(ui, Spot(f"run {listed.run.name}", row, functools.partial(self._open_menu, listed)))
        inside = row.inset(12, 8)
        if not listed.is_damaged:
            best, age = inside.cut_right(76, GAP).rows(1, 1, gap=0)
            if summary["best"] is not None:
                canvas.text(f"best {figure(summary['best'])}", best, STRONG._replace(size=14), TEXT, 1)
            if summary["updated"]:
                canvas.text(ago(time.time() - summary["updated"]), age, SMALL, FAINT, 1)
            curve = inside.cut_right(96, GAP).inset(0, 4)
            draw_sparkline(canvas, curve, summary["curve"], GAMES[summary["game"]].accent)
        if state not in ("damaged", "finished"):
            state += f" {summary['done']:.0%}"
        top, bottom = inside.rows(1, 1, gap=0)
        widgets.badge(canvas, top.cut_right(112), state, state_colour(summary["state"]))
        canvas.text(listed.run.name, top, STRONG)
        canvas.text(summary["reason"] or listed.about, bottom, SMALL, BAD if summary["reason"] else MUTED)

    def _draw_example(self, ui: Ui, card: Box, listed: Listed) -> None:
        summary = listed.summary
        ui.explain(card, f"A finished run that comes with the program, to watch at once: {listed.about}.")
        widgets.plate(ui, Spot(f"example {listed.run.name}", card, functools.partial(self._watch, listed.run)))
        inside = card.inset(12, 8)
        game = GAMES[summary["game"]]
        draw_sparkline(ui.canvas, inside.cut_right(64, GAP).inset(0, 4), summary["curve"], game.accent)
        top, bottom = inside.rows(1, 1, gap=0)
        ui.canvas.text(listed.run.name, top, STRONG)
        aids = listed.about.partition(" · ")[0]
        ui.canvas.text(f"{game.title} · {LEARNERS[summary['learner']].title} · {aids}", bottom, SMALL, MUTED)

    def draw(self, ui: Ui, box: Box) -> None:
        canvas = ui.canvas
        guided = header(canvas, box, "Train", "A run trains in the background, and can outlive this window.", 200)
        hint = box.cut_bottom(18, 6)
        self._draw_form(ui, widgets.panel(canvas, box.cut_left(360, GAP), "New run"))
        widgets.button(ui, guided, "Guided experiments", self._open_guided)
        if examples := [listed for listed in self.examples if not listed.is_damaged]:
            room = widgets.panel(canvas, box.cut_top(RUN_ROW + 48, GAP), "Examples: the two papers' learners, trained")
            for listed, card in zip(examples, room.cut_top(RUN_ROW).columns(*[1] * len(examples)), strict=True):
                self._draw_example(ui, card, listed)
        room = widgets.panel(canvas, box, "Your runs")
        runs = self.listed
        if not runs:
            widgets.notice(canvas, room, "No runs yet", "Choose Start and watch to see one learn.")
        for index, row in widgets.rows(ui, room, "runs", len(runs), RUN_ROW):
            self._draw_run(ui, row, runs[index])
        widgets.hint_line(ui, hint, follows_focus=True)
