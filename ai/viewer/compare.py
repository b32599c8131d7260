"""Several runs' curves on one chart."""

import contextlib
import functools
from collections.abc import Sequence

from ai.training.run_folder import Run, all_runs
from ai.viewer.examples import example_runs
from ai.viewer.feed import Feed
from ai.viewer.polling import PollingScreen
from ai.viewer.run_commands import chart_saving, state_colour
from ai.viewer.side_by_side import open_side_by_side
from ai.viewer.story import curves, facts
from game.options.errors import UserError
from game.options.formatting import label
from game.ui.toolkit import widgets
from game.ui.toolkit.box import Box
from game.ui.toolkit.chart import draw_charts
from game.ui.toolkit.focus import Spot, Ui
from game.ui.toolkit.plots import Plot
from game.ui.toolkit.screen import Command, header
from game.ui.toolkit.theme import BACK, BODY, FAINT, GAP, MUTED, ROW, SERIES, SMALL, TEXT, TINY
from game.ui.window import Window

MOST_SMOOTHING = 0.4  # of a run's length


def _curve_name(feed: Feed) -> str:
    aids = feed.plan.config.aids(feed.plan.settings)
    return f"{feed.run.name} ({', '.join(aids)})" if aids else feed.run.name


class Compare(PollingScreen):
    def __init__(self, window: Window, chosen: Sequence[Run]) -> None:
        super().__init__(window)
        self.feeds = {run: Feed(run, with_weights=False) for run in chosen}
        plan = self.feeds[chosen[0]].plan
        self.settings = plan.settings
        self.accent = plan.settings.accent
        self.plans = {run: feed.plan for run, feed in self.feeds.items()}
        for run in (*all_runs(), *example_runs()):
            with contextlib.suppress(UserError):
                if (other := run.plan()).settings.game == self.settings.game:
                    self.plans.setdefault(run, other)
        self.measure = self.settings.score
        self.axis = curves.axis_of(plan.config)
        self.smoothing = 0.1
        self.plots: list[Plot] = [curves.comparison({}, self.measure, self.axis, 0)]
        self._plotted: tuple[object, ...] = ()

    def poll(self) -> bool:
        feeds = self.feeds
        more = any(feed.poll() for feed in feeds.values())
        runs = {_curve_name(feed): feed.columns for feed in feeds.values()}
        choices = (self.measure, self.axis, self.smoothing * MOST_SMOOTHING)
        if (subject := (*map(id, runs.values()), *choices)) != self._plotted:
            plots = [curves.comparison(runs, *choices)]
            if "steps" in self.settings.measures:
                plots.append(curves.steps_against_score(runs))
            self.plots = plots
            self._plotted = subject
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
        open_side_by_side(self.window, list(self.feeds)[:2])

    def commands(self) -> list[Command]:
        return [
            Command("S", "First two side by side", self._side_by_side),
            chart_saving(self.window, "compare", lambda: self.plots),
            *super().commands(),
        ]

    def trouble(self) -> str:
        return " ".join(feed.trouble for feed in self.feeds.values() if feed.trouble)

    def _measures(self) -> list[str]:
        """The game's own, then whatever else the ticked runs have logged."""
        logged = (name for feed in self.feeds.values() for name in curves.figures_in(feed.columns))
        return list(dict.fromkeys((*self.settings.measures, *logged)))

    def _draw_runs(self, ui: Ui, box: Box) -> None:
        canvas = ui.canvas
        runs = list(self.plans)
        ticked = list(self.feeds)
        for index, row in widgets.rows(ui, box, "runs", len(runs), 44):
            run = runs[index]
            plan = self.plans[run]
            ui.explain(row, f"{plan.settings} · {plan.config.describe(plan.settings)}. {facts.about_aids(plan)}")
            widgets.plate(ui, Spot(f"run {run.name}", row, functools.partial(self._toggle, run)))
            inside = row.inset(10, 4)
            tick = SERIES[ticked.index(run) % len(SERIES)] if run in ticked else BACK
            canvas.fill(inside.cut_left(14, 9).centred(14, 14), tick, 4)
            top, bottom = inside.rows(1.3, 1, gap=0)
            if run in ticked and (state := self.feeds[run].status.state) != "finished":
                top.cut_right(canvas.text(state, top, TINY, state_colour(state), 1), 6)
            canvas.text(run.name, top, BODY, TEXT if run in ticked else MUTED)
            words = f"{facts.aids_text(plan)} · {plan.settings.variant()}"
            canvas.text(words, bottom, TINY, MUTED if run in ticked else FAINT)

    def _draw_choices(self, ui: Ui, box: Box) -> None:
        measure, axis, smoothing = box.columns(1, 1, 1.3)
        ui.explain(measure, "Which figure from the runs' tests is drawn.")
        ui.explain(axis, "How practice is counted: in games, in steps, or in seconds of training.")
        ui.explain(smoothing, "Averages neighbouring tests, so that luck shows less.")
        choose_measure = functools.partial(self._set, "measure")
        widgets.choice(ui, measure, "measure", self._measures(), self.measure, choose_measure, label)
        choose_axis = functools.partial(self._set, "axis")
        widgets.choice(ui, axis, "axis", list(curves.AXES), self.axis, choose_axis, "against {}".format)
        ui.canvas.text("Smoothing", smoothing.cut_left(80), SMALL, MUTED, 0.5)
        widgets.slider(
            ui,
            smoothing.inset(10, 0),
            "smoothing",
            self.smoothing,
            functools.partial(self._set, "smoothing"),
            lambda step: self._set("smoothing", min(max(self.smoothing + step / 10, 0), 1)),
        )

    def draw(self, ui: Ui, box: Box) -> None:
        header(ui.canvas, box, "Compare", f"{self.settings.title} runs")
        hint = box.cut_bottom(18, 6)
        self._draw_runs(ui, widgets.panel(ui.canvas, box.cut_left(290, GAP), "Runs"))
        self._draw_choices(ui, box.cut_top(ROW, GAP))
        plots = self.plots
        heights = (3, 2)[: len(plots)]
        draw_charts(ui, list(zip(box.rows(*heights), plots, strict=True)))
        widgets.hint_line(ui, hint)
