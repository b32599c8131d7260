"""Several runs' curves on one chart."""

import contextlib
import functools
from collections.abc import Sequence

from ai.training.run_folder import Run, all_runs
from ai.viewer import curves
from ai.viewer.feed import Feed
from ai.viewer.run_commands import Troubles, chart_saving, state_colour
from ai.viewer.side_by_side import SideBySide
from game.options.errors import UserError
from game.options.formatting import label
from game.ui.toolkit import widgets
from game.ui.toolkit.box import Box
from game.ui.toolkit.chart import draw_charts
from game.ui.toolkit.focus import Spot, Ui
from game.ui.toolkit.jobs import Repeating
from game.ui.toolkit.plots import Plot
from game.ui.toolkit.screen import Command, header
from game.ui.toolkit.theme import BACK, BODY, GAP, MUTED, ROW, SERIES, SMALL, TEXT, TINY
from game.ui.window import Window, WindowScreen

MOST_SMOOTHING = 0.4  # of a run's length


class Compare(WindowScreen):
    animated = True

    def __init__(self, window: Window, chosen: Sequence[Run]) -> None:
        super().__init__(window)
        self.feeds = {run: Feed(run, with_weights=False) for run in chosen}
        plan = self.feeds[chosen[0]].plan
        self.settings, self.accent = plan.settings, plan.settings.accent
        self.runs = list(chosen)
        for run in all_runs():
            with contextlib.suppress(UserError):
                if run not in chosen and run.plan().settings.game == self.settings.game:
                    self.runs.append(run)
        self.measure, self.axis, self.smoothing = self.settings.score, curves.axis_of(plan.config), 0.1
        self.plots: list[Plot] = [curves.comparison({}, self.measure, self.axis, 0)]
        self._plotted: tuple[object, ...] = ()
        self._troubles = Troubles(window)

    def opened(self) -> None:
        self.poller = Repeating(self._poll, 0.3)

    def close(self) -> None:
        self.poller.stop()

    def _poll(self) -> bool:
        feeds = self.feeds
        more = any(feed.poll() for feed in feeds.values())
        runs = {run.name: feed.columns for run, feed in feeds.items()}
        choices = (self.measure, self.axis, self.smoothing * MOST_SMOOTHING)
        if (subject := (*map(id, runs.values()), *choices)) != self._plotted:
            plots = [curves.comparison(runs, *choices)]
            if "steps" in self.settings.measures:
                plots.append(curves.steps_against_score(runs))
            self.plots, self._plotted = plots, subject
        return more

    def _set(self, name: str, value: object) -> None:
        setattr(self, name, value)
        self.poller.wake()

    def _toggle(self, run: Run) -> None:
        others = {other: feed for other, feed in self.feeds.items() if other != run}
        self._set("feeds", others if run in self.feeds else others | {run: Feed(run, with_weights=False)})

    def _side_by_side(self) -> None:
        if len(self.feeds) < 2:
            raise UserError("Tick two runs to see them play side by side.")
        self.window.open("Loading both", lambda: SideBySide(self.window, list(self.feeds)[:2]))

    def commands(self) -> list[Command]:
        return [
            Command("S", "First two side by side", self._side_by_side),
            chart_saving(self.window, "compare", lambda: self.plots),
            *super().commands(),
        ]

    def update(self, seconds: float) -> None:
        self.poller.check()
        self._troubles.note(" ".join(feed.trouble for feed in self.feeds.values() if feed.trouble))

    def draw(self, ui: Ui, box: Box) -> None:
        canvas = ui.canvas
        header(canvas, box, "Compare", f"{self.settings.title} runs. Point at a chart for its values.")
        room = widgets.panel(canvas, box.cut_left(270, GAP), "Runs")
        ticked = list(self.feeds)
        for index, row in widgets.rows(ui, room, "runs", len(self.runs), ROW):
            run = self.runs[index]
            widgets.plate(ui, Spot(f"run {run.name}", row, functools.partial(self._toggle, run)))
            row = row.inset(10, 0)
            tick = SERIES[ticked.index(run) % len(SERIES)] if run in ticked else BACK
            canvas.fill(row.cut_left(14, 9).centred(14, 14), tick, 4)
            if run in ticked and (state := self.feeds[run].status.state) != "finished":
                row.cut_right(canvas.text(state, row, TINY, state_colour(state), 1), 6)
            canvas.text(run.name, row, BODY, TEXT if run in ticked else MUTED)
        measure, axis, smoothing = box.cut_top(ROW, GAP).columns(1, 1, 1.3)
        widgets.choice(
            ui, measure, "measure", self.settings.measures, self.measure, functools.partial(self._set, "measure"), label
        )
        widgets.choice(
            ui, axis, "axis", list(curves.AXES), self.axis, functools.partial(self._set, "axis"), "against {}".format
        )
        canvas.text("Smoothing", smoothing.cut_left(80), SMALL, MUTED, 0.5)
        widgets.slider(
            ui,
            smoothing.inset(10, 0),
            "smoothing",
            self.smoothing,
            functools.partial(self._set, "smoothing"),
            lambda step: self._set("smoothing", min(max(self.smoothing + step / 10, 0), 1)),
        )
        plots = self.plots
        draw_charts(ui, list(zip(box.rows(*(3, 2)[: len(plots)]), plots, strict=True)))
