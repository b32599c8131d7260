"""Guided experiments: choose a question, race its two runs, and read the answer."""

import functools

from ai.experiments.guided.questions import EXPERIMENTS, Experiment
from ai.experiments.guided.races import start_next_race
from ai.training.launcher import launch
from ai.viewer.guided.progress import Notebook, Progress
from ai.viewer.polling import PollingScreen
from ai.viewer.run_commands import state_colour
from ai.viewer.run_form import HandOver
from ai.viewer.side_by_side import open_side_by_side
from ai.viewer.watch import open_run
from game.options.errors import UserError
from game.options.formatting import counted
from game.ui.toolkit import widgets
from game.ui.toolkit.box import Box
from game.ui.toolkit.chart import draw_charts
from game.ui.toolkit.focus import Spot, Ui
from game.ui.toolkit.screen import Command, header
from game.ui.toolkit.theme import BACK, BODY, FAINT, GAP, HEADING, MUTED, RAISED, SERIES, SMALL, STRONG, TEXT, mix
from game.ui.window import Window

ABOUT = "Each trains two bots that differ in one thing. The answer comes from your own runs."


class Guided(PollingScreen):
    poll_every = 0.5

    def __init__(self, window: Window, hand_over: HandOver) -> None:
        super().__init__(window)
        self.notebook = Notebook()
        self._hand_over = hand_over
        self._choose(EXPERIMENTS[0])
        self.notebook.look(self.experiment)

    @property
    def experiment(self) -> Experiment:
        return self.notebook.chosen

    @property
    def progress(self) -> Progress | None:
        """None for a moment after another experiment is chosen."""
        return self.notebook.progress.get(self.experiment)

    def poll(self) -> bool:
        return self.is_shown and self.notebook.poll()

    def _choose(self, experiment: Experiment) -> None:
        self.notebook.chosen = experiment
        self.accent = experiment.settings.accent

    def _open(self, experiment: Experiment) -> None:
        self._choose(experiment)
        self.poller.wake()

    def _race(self) -> None:
        start = functools.partial(launch, hand_over=self._hand_over)
        work = functools.partial(start_next_race, self.experiment, start)
        self.window.wait_for("Starting the race", work, lambda _: None)

    def _side_by_side(self) -> None:
        runs = [entrant.run for entrant in self.progress.shown_race.started] if self.progress else []
        if len(runs) < 2:
            raise UserError("Race them first.")
        open_side_by_side(self.window, runs)

    def commands(self) -> list[Command]:
        return [
            Command("R", "Race", self._race),
            Command("S", "See both play", self._side_by_side),
            *super().commands(),
        ]

    def _draw_questions(self, ui: Ui, box: Box) -> None:
        for index, row in widgets.rows(ui, box, "questions", len(EXPERIMENTS), 80, 8):
            experiment = EXPERIMENTS[index]
            colour = mix(BACK, ui.accent, 0.25) if experiment is self.experiment else RAISED
            widgets.plate(ui, Spot(f"question {index + 1}", row, functools.partial(self._open, experiment)), colour)
            inside = row.inset(12, 8)
            seeds = self.notebook.seeds_done.get(experiment, 0)
            note = inside.cut_bottom(18)
            ui.canvas.text(experiment.settings.title, note, SMALL, experiment.settings.accent)
            if seeds:
                ui.canvas.text(f"{counted(seeds, 'seed')} run", note, SMALL, MUTED, 1)
            ui.canvas.paragraph(experiment.question, inside, STRONG)

    def _draw_question(self, ui: Ui, box: Box, progress: Progress | None) -> None:
        experiment = self.experiment
        top = box.cut_top(36, 6)
        if progress is None or not progress.next_race.is_alive:
            title = "Race another seed" if progress and progress.shown_race.is_finished else "Race them"
        else:
            title = "Racing…"
        widgets.command_button(ui, top.cut_right(190, GAP), Command("R", title, self._race), primary=True, name="race")
        ui.canvas.text(experiment.question, top, HEADING)
        ui.canvas.paragraph(experiment.method, box, BODY, MUTED)
        box.cut_top(4)
        ui.canvas.paragraph(f"What to look for: {experiment.look_for}", box, BODY, TEXT)

    def _draw_entrants(self, ui: Ui, box: Box, progress: Progress) -> None:
        places = zip(self.experiment.variants, progress.shown_race.entrants, box.columns(1, 1), strict=True)
        for slot, (variant, entrant, place) in enumerate(places):
            inside = place.inset(12, 0)
            if entrant:
                state = entrant.status.state
                widgets.plate(
                    ui, Spot(f"watch {slot + 1}", place, functools.partial(open_run, self.window, entrant.run))
                )
                ui.explain(place, entrant.status.reason or f"Watch the run {entrant.run.name}.")
                done = min(entrant.status.spent / entrant.plan.budget, 1)
                words = state if state in ("finished", "queued", "starting") else f"{state} {done:.0%}"
                inside.cut_right(ui.canvas.text(words, inside, SMALL, state_colour(state), 1), GAP)
            else:
                inside.cut_right(ui.canvas.text("not started", inside, SMALL, FAINT, 1), GAP)
            ui.canvas.dot(inside.cut_left(10, 8).centre, 5, SERIES[slot])
            ui.canvas.text(variant.title, inside, STRONG)

    def _draw_answer(self, ui: Ui, box: Box, progress: Progress) -> None:
        canvas = ui.canvas
        if answer := progress.answer:
            canvas.paragraph(answer.verdict, box, STRONG, ui.accent)
            canvas.paragraph(answer.figures, box, BODY, TEXT)
            canvas.paragraph(answer.caution, box, SMALL._replace(size=14), MUTED)
        elif progress.is_testing:
            canvas.paragraph("Testing both bots on fresh games…", box, BODY, MUTED)
        else:
            canvas.paragraph("Make a guess first. The answer comes when both runs have finished.", box, BODY, MUTED)

    def draw(self, ui: Ui, box: Box) -> None:
        canvas = ui.canvas
        progress = self.progress
        header(canvas, box, "Guided experiments", ABOUT)
        hint = box.cut_bottom(18, 6)
        self._draw_questions(ui, widgets.panel(canvas, box.cut_left(270, GAP), "Questions"))
        self._draw_question(ui, widgets.panel(canvas, box.cut_top(146, 8)), progress)
        if progress:
            self._draw_entrants(ui, box.cut_top(32, 8).inset(2, 0), progress)
            self._draw_answer(ui, widgets.panel(canvas, box.cut_bottom(146, 8), "Your answer"), progress)
            draw_charts(ui, [(box, progress.plot)])
        widgets.hint_line(ui, hint, follows_focus=True)
