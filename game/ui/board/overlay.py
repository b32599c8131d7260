"""The overlay on the board: which one is on, working it out off the drawing thread, and drawing it."""

import functools
import math
import time
from collections.abc import Callable
from concurrent.futures import Future

import numpy as np

from game.core.kernel import Array
from game.core.players import InspectablePlayer
from game.core.settings import Settings
from game.options.formatting import figure
from game.ui.board import overlay_values
from game.ui.board.policy_snapshot import PolicySnapshot
from game.ui.board.stage import Stage
from game.ui.toolkit import heatmap
from game.ui.toolkit.box import Box
from game.ui.toolkit.canvas import Canvas
from game.ui.toolkit.focus import DIRECTIONS
from game.ui.toolkit.grid import Grid
from game.ui.toolkit.jobs import in_background
from game.ui.toolkit.screen import Command
from game.ui.toolkit.theme import BACK, FAINT, MUTED, SMALL, TINY

CAPTION_HEIGHT = 54
REST = 3  # after a job, wait this many times as long as it took, so that training keeps its core
QUICK = 0.003  # seconds; work that took less is done within the frame, and so never lags the board


class Overlay:
    def __init__(self) -> None:
        self.kind = ""
        self.values: Array | None = None  # by y and x
        self._job: Future[tuple[Array, float]] | None = None
        self._subject: object = None  # what `values` and the job are about
        self._habits: tuple[object, overlay_values.Habits] | None = None
        self._took = math.inf  # seconds, for the last values
        self._rest_until = 0.0
        self._generation = 0

    def command(self) -> Command:
        return Command("V", f"Overlay: {self.kind or 'off'}", self.cycle)

    def cycle(self) -> None:
        order = ("", *overlay_values.OVERLAYS)
        self.choose(order[(order.index(self.kind) + 1) % len(order)])

    def choose(self, overlay: str) -> None:
        self.kind = overlay
        self.values = None
        self._subject = None
        self._job = None
        self._rest_until = 0.0
        self._took = math.inf
        self._generation += 1

    def _habits_of(self, player: InspectablePlayer, settings: Settings, generation: int) -> overlay_values.Habits:
        """Visits and deaths come from the same games, so those are kept."""
        kept = self._habits
        if kept and kept[0] == (player, settings):
            return kept[1]
        habits = overlay_values.habits(settings, player, wanted=lambda: generation == self._generation)
        if generation == self._generation:  # else they were cut short
            self._habits = ((player, settings), habits)
        return habits

    def _work(self, kind: str, snapshot: PolicySnapshot, generation: int) -> tuple[Array, float]:
        """Returns the values, and the seconds of processor time that they took."""
        start = time.thread_time()
        player = snapshot.inspectable
        assert player
        if kind == "value":
            values = overlay_values.tile_values(snapshot.settings, player, snapshot.state, snapshot.seat)
        elif kind == "attention":
            weights = overlay_values.input_weights(player, snapshot.inputs)
            values = overlay_values.on_tiles(player, weights, snapshot.state, snapshot.seat)
        else:
            shares = getattr(self._habits_of(player, snapshot.settings, generation), kind)
            values = np.where(shares > 0, shares, np.nan)
        return values, time.thread_time() - start

    def update(self, snapshot: PolicySnapshot | None) -> None:
        now = time.monotonic()
        if self._job and self._job.done():
            job = self._job
            self._job = None
            self.values, self._took = job.result()
            self._rest_until = now + min(REST * self._took, 5)
        if snapshot is None or snapshot.inspectable is None or self.kind in ("", "arrows"):
            return
        each_turn = self.kind in ("value", "attention")
        subject = snapshot if each_turn else (snapshot.inspectable, snapshot.settings)
        if self._job is None and subject != self._subject and now >= self._rest_until:
            self._subject = subject
            work = functools.partial(self._work, self.kind, snapshot, self._generation)
            if each_turn and self._took < QUICK:
                self.values, self._took = work()
            else:
                self._job = in_background(work)

    def _span(self) -> tuple[float, float] | None:
        if self.values is None or np.isnan(self.values).all():
            return None
        low = float(np.nanmin(self.values)) if self.kind == "value" else 0.0
        return low, float(np.nanmax(self.values))

    def _tint(self, canvas: Canvas, grid: Grid) -> None:
        if self.values is not None and (span := self._span()) and self.values.shape == (grid.rows, grid.columns):
            shares = (self.values - span[0]) / max(span[1] - span[0], 1e-9)
            heatmap.paint(canvas, grid.box, heatmap.colours(shares), np.where(np.isnan(shares), 90, 215))

    def draw(
        self,
        canvas: Canvas,
        box: Box,
        stage: Stage,
        board: int,
        snapshot: PolicySnapshot | None,
        draw_stage: Callable[[Box], None],
    ) -> Grid:
        """The stage with the overlay on one of its boards, and the legend below. Returns that board's grid."""
        settings = stage.match.settings
        caption = box.cut_bottom(CAPTION_HEIGHT, 2) if self.kind else None
        stage.tints = {board: self._tint} if snapshot and snapshot.inspectable else {}
        draw_stage(box)
        if snapshot and snapshot.output and self.kind == "arrows":
            draw_arrows(canvas, stage.grids[board], settings, snapshot)
        if caption:
            self._draw_caption(canvas, caption, settings, snapshot)
        return stage.grids[board]

    def _draw_caption(self, canvas: Canvas, box: Box, settings: Settings, snapshot: PolicySnapshot | None) -> None:
        legend = box.cut_top(18)
        if snapshot is None or snapshot.inspectable is None:
            canvas.text("Overlays need a trained bot that is still playing.", legend, SMALL, FAINT)
            return
        if self.kind == "arrows":
            heatmap.draw_scale(canvas, legend, "worst", "best", width=120)
        elif span := self._span():
            shown = figure if self.kind in ("value", "attention") else "{:.1%}".format
            heatmap.draw_scale(canvas, legend, shown(span[0]), shown(span[1]), width=120)
        else:
            reason = "Working it out…" if self.values is None else "Nothing to show: it never happened."
            canvas.text(reason, legend, TINY, FAINT)
        canvas.paragraph(overlay_values.caption(self.kind, settings), box, SMALL, MUTED)


def draw_arrows(canvas: Canvas, grid: Grid, settings: Settings, snapshot: PolicySnapshot) -> None:
    """Actions that are not moves are marks at the player's corners: a square to wait, a disc to bomb."""
    assert snapshot.output is not None
    values = np.where(snapshot.output.action_mask[0], snapshot.output.values[0], np.nan)
    low = 0 if snapshot.output.as_probabilities else np.nanmin(values)
    shares = (values - low) / max(np.nanmax(values) - low, 1e-9)
    x, y = grid.centre(*snapshot.position)
    unit = max(grid.tile, 26)
    for name, share in zip(settings.actions, shares, strict=True):
        if np.isnan(share):
            continue
        for colour, rim in ((BACK, 0.06), (heatmap.colour_of(0.25 + 0.75 * share), 0)):
            size = unit * (0.1 + 0.09 * share + rim)
            if name == "bomb":
                canvas.dot((x + unit / 2, y - unit / 2), size, colour)
            elif name == "wait":
                canvas.fill(Box(x - unit / 2 - size, y - unit / 2 - size, 2 * size, 2 * size), colour, 2)
            else:
                dx, dy = DIRECTIONS[name]
                tip = 0.9 + 0.55 * share
                outline = [
                    (0.5 - rim, 0.07 + rim),
                    (tip - 0.3 - rim, 0.07 + rim),
                    (tip - 0.3 - rim, 0.2 + 2 * rim),
                    (tip + 1.5 * rim, 0),
                ]
                outline += [(along, -aside) for along, aside in reversed(outline[:-1])]
                canvas.polygon(
                    [(x + unit * (a * dx - b * dy), y + unit * (a * dy + b * dx)) for a, b in outline], colour
                )
