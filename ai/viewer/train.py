"""Starts a run, and lists the ones that there are."""

import functools

from ai.learners.registry import LEARNERS, learners_for
from ai.learners.user_code import code_in
from ai.training.run_folder import Run, all_runs
from ai.training.standby import Standby
from ai.viewer import run_list
from ai.viewer.compare import Compare
from ai.viewer.draft import Draft, start_race
from ai.viewer.examples import example_runs
from ai.viewer.polling import PollingScreen
from ai.viewer.rewards import shaping
from ai.viewer.run_commands import training_commands
from ai.viewer.run_form import RunForm, open_rewards, start_and_watch
from ai.viewer.run_list import Listed
from ai.viewer.story import glossary
from ai.viewer.watch import open_run
from game.core.settings import Settings
from game.options.formatting import label
from game.ui.screens.editor.map_row import MapRow
from game.ui.screens.forms import Form, setter
from game.ui.toolkit import widgets
from game.ui.toolkit.box import Box
from game.ui.toolkit.dialogs import Dialog, Prompt, choose_from, confirm
from game.ui.toolkit.focus import Spot, Ui
from game.ui.toolkit.screen import Command, Screen, header
from game.ui.toolkit.theme import GAP, MUTED, ROW, SMALL
from game.ui.window import Window

ABOUT_ROWS = {
    "Game": "Which game it learns.",
    "Learner": "The method by which it learns.",
    "Sees": "What the network is fed. With just the board it learns all by itself; a look-ahead is hand-written help.",
    "Name": "What the run is called, in the list and among the opponents.",
    "Start and watch": "Trains a new network from nothing, in the background, and shows it learning.",
    "All settings": "Every setting of the game and the learner.",
    "Rewards": "What each event earns it, and which parts of the board it sees.",
    "Guided experiments": "Six questions, each answered by two short runs of your own.",
    "Race": "Starts several variants of this run at once, and draws their curves together.",
}


class Train(PollingScreen):
    poll_every = 1.0

    def __init__(self, window: Window, settings: Settings | None = None, stand_by: bool = False) -> None:
        """With `stand_by`, a trainer starts loading while the person is still choosing."""
        super().__init__(window)
        self.focus.name = "Start and watch"
        self.draft = Draft(settings) if settings else Draft()
        self.accent = self.draft.settings.accent
        self.listed = [Listed.of(run) for run in all_runs()]
        self.examples = [Listed.of(run) for run in example_runs()]
        self._stands_by = stand_by
        self._standby = Standby()
        self._map_row = MapRow()

    def poll(self) -> None:
        """Keeps the order, so that a row does not move from under the pointer."""
        if self.is_shown:
            places = {listed.run: place for place, listed in enumerate(self.listed)}
            self.listed = [Listed.of(run) for run in sorted(all_runs(), key=lambda run: places.get(run, -1))]

    def uncover(self) -> None:
        super().uncover()
        self.draft.game_changes = {}  # the full form may have been left with a mistake in it

    def close(self) -> None:
        super().close()
        self._standby.dismiss()

    def update(self, seconds: float) -> None:
        super().update(seconds)
        self.accent = self.draft.settings.accent
        if self._stands_by:
            self._standby.start()

    def _open_form(self, draft: Draft) -> None:
        self.window.push(RunForm(self.window, draft, self._standby.hand_over))

    def _open_guided(self) -> None:
        self.window.open("Reading your runs", self._guided)

    def _guided(self) -> Screen:
        from ai.viewer.guided.screen import Guided  # its statistics are slow to import

        return Guided(self.window, self._standby.hand_over)

    def _ask_race(self) -> None:
        def race(drafts: list[Draft]) -> None:
            self.window.open("Starting the race", lambda: Compare(self.window, start_race(drafts)))

        text = "Runs beyond the free cores wait their turn."
        choose_from(self.window, "Start a race", self.draft.races(), race, text)

    def _watch(self, run: Run) -> None:
        open_run(self.window, run)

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
        self.window.push(Dialog(self.window, run.name, listed.about, answers))

    def _form_commands(self) -> list[Command]:
        return [
            Command("A", "All settings", lambda: self._open_form(self.draft)),
            Command("E", "Rewards", lambda: open_rewards(self.window, self.draft, self._standby.hand_over)),
        ]

    def _experiment_commands(self) -> list[Command]:
        return [Command("R", "Race", self._ask_race), Command("G", "Guided experiments", self._open_guided)]

    def commands(self) -> list[Command]:
        commands = [*self._form_commands(), *self._experiment_commands()]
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
        form = Form(ui, box, row_height=32, row_gap=6)
        form.game(type(draft.settings), lambda kind: draft.choose_settings(kind()))
        form.settings(draft.settings, draft.choose_settings)
        self._map_row.draw(form, draft.settings, draft.choose_settings)
        self._draw_learner(form)
        form.text("Name", draft.name, setter(draft, "name"), "numbered")
        start = box.cut_bottom(46, 8).inset(0, 2)
        places = box.cut_bottom(ROW, 4).columns(1, 1, gap=8)
        for place, command in zip(places, self._form_commands(), strict=True):
            widgets.command_button(ui, place, command)
        widgets.button(ui, start, "Start and watch", self._start, primary=True)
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
        ui.explain(row, listed.summary["reason"] or f"{listed.about}. The line is its score in tests, first to last.")
        widgets.plate(ui, Spot(f"run {listed.run.name}", row, functools.partial(self._open_menu, listed)))
        run_list.draw_run(ui.canvas, row, listed)

    def _draw_example(self, ui: Ui, card: Box, listed: Listed) -> None:
        ui.explain(card, f"A finished run that comes with the program, to watch at once: {listed.about}.")
        widgets.plate(ui, Spot(f"example {listed.run.name}", card, functools.partial(self._watch, listed.run)))
        run_list.draw_example(ui.canvas, card, listed)

    def draw(self, ui: Ui, box: Box) -> None:
        canvas = ui.canvas
        corner = header(canvas, box, "Train", "A run trains in the background, and can outlive this window.", 320)
        hint = box.cut_bottom(18, 6)
        self._draw_form(ui, widgets.panel(canvas, box.cut_left(360, GAP), "New run"))
        for place, command in zip(corner.columns(1, 1.9, gap=8), self._experiment_commands(), strict=True):
            widgets.command_button(ui, place, command)
            ui.explain(place, ABOUT_ROWS[command.label])
        if examples := [listed for listed in self.examples if not listed.is_damaged]:
            title = "Examples: the two papers' learners, trained"
            room = widgets.panel(canvas, box.cut_top(run_list.HEIGHT + 48, GAP), title).cut_top(run_list.HEIGHT)
            for listed, card in zip(examples, room.columns(*[1] * len(examples)), strict=True):
                self._draw_example(ui, card, listed)
        room = widgets.panel(canvas, box, "Your runs")
        runs = self.listed
        if not runs:
            widgets.notice(canvas, room, "No runs yet", "Choose Start and watch to see one learn.")
        for index, row in widgets.rows(ui, room, "runs", len(runs), run_list.HEIGHT):
            self._draw_run(ui, row, runs[index])
        widgets.hint_line(ui, hint, follows_focus=True)
