"""The overlay on the board: which one is on, working it out off the drawing thread, and drawing it."""

import functools
import math
import time
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

import numpy as np

from game import overlays
from game.kernel import Array
from game.players import Thinker
from game.settings import Settings
from game.ui import heatmap
from game.ui.box import Box
from game.ui.canvas import Canvas
from game.ui.focus import DIRECTIONS
from game.ui.grid import Grid
from game.ui.jobs import in_background
from game.ui.mind import Reading
from game.ui.screen import Command
from game.ui.stage import Stage
from game.ui.theme import BACK, FAINT, MUTED, SMALL, TINY
from game.words import figure

CAPTION_HEIGHT = 54
REST = 3  # after a job, wait this many times as long as it took, so that training keeps its core
QUICK = 0.003  # seconds; work that took less is done within the frame, and so never lags the board


class Lens:
    def __init__(self) -> None:
        self.overlay = ""
        self.values: Array | None = None  # by y and x
        self._job: Future[tuple[Array, float]] | None = None
        self._subject: object = None  # what `values` and the job are about
        self._habits: tuple[object, overlays.Habits] | None = None
        self._took, self._rest_until = math.inf, 0.0
        self._generation = 0

    def command(self) -> Command:
        return Command("V", f"Overlay: {self.overlay or 'off'}", self.cycle)

    def cycle(self) -> None:
        order = ("", *overlays.OVERLAYS)
        self.choose(order[(order.index(self.overlay) + 1) % len(order)])

    def choose(self, overlay: str) -> None:
        self.overlay, self.values, self._subject, self._job, self._rest_until = overlay, None, None, None, 0.0
        self._took, self._generation = math.inf, self._generation + 1

    def _work(self, overlay: str, settings: Settings, reading: Reading, thinker: Thinker, generation: int) -> Array:
        if overlay == "value":
            return overlays.tile_values(settings, thinker, reading.state, reading.seat)
        if overlay == "attention":
            return overlays.on_tiles(
                thinker, overlays.input_weights(thinker, reading.observation), reading.state, reading.seat
            )
        kept = self._habits
        if kept is None or kept[0] != (thinker, settings):
            kept = (
                (thinker, settings),
                overlays.habits(settings, thinker, wanted=lambda: generation == self._generation),
            )
            self._habits = kept if generation == self._generation else None
        shares: Array = getattr(kept[1], overlay)
        return np.where(shares > 0, shares, np.nan)

    def _timed(self, *what: Any) -> tuple[Array, float]:
        start = time.thread_time()
        return self._work(*what), time.thread_time() - start

    def update(self, settings: Settings, reading: Reading | None) -> None:
        now = time.monotonic()
        if self._job and self._job.done():
            job, self._job = self._job, None
            self.values, self._took = job.result()
            self._rest_until = now + min(REST * self._took, 5)
        if reading is None or reading.thinker is None or self.overlay in ("", "arrows"):
            return
        each_turn = self.overlay in ("value", "attention")
        subject = reading if each_turn else (reading.thinker, settings)
        if self._job is None and subject != self._subject and now >= self._rest_until:
            self._subject = subject
            work = functools.partial(self._timed, self.overlay, settings, reading, reading.thinker, self._generation)
            if each_turn and self._took < QUICK:
                self.values, self._took = work()
            else:
                self._job = in_background(work)

    def _span(self) -> tuple[float, float] | None:
        if self.values is None or np.isnan(self.values).all():
            return None
        return float(np.nanmin(self.values)) if self.overlay == "value" else 0.0, float(np.nanmax(self.values))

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
        reading: Reading | None,
        draw_stage: Callable[[Box], None],
    ) -> Grid:
        """The stage with the overlay on one of its boards, and the legend below. Returns that board's grid."""
        settings, caption = stage.match.settings, box.cut_bottom(CAPTION_HEIGHT, 2) if self.overlay else None
        stage.tints = {board: self._tint} if reading and reading.thinker else {}
        draw_stage(box)
        if reading and reading.thought and self.overlay == "arrows":
            draw_arrows(canvas, stage.grids[board], settings, reading)
        if caption:
            self._draw_caption(canvas, caption, settings, reading)
        return stage.grids[board]

    def _draw_caption(self, canvas: Canvas, box: Box, settings: Settings, reading: Reading | None) -> None:
        legend = box.cut_top(18)
        if reading is None or reading.thinker is None:
            canvas.text("Overlays need a trained bot that is still playing.", legend, SMALL, FAINT)
            return
        if self.overlay == "arrows":
            heatmap.draw_scale(canvas, legend, "worst", "best", width=120)
        elif span := self._span():
            shown = figure if self.overlay in ("value", "attention") else "{:.1%}".format
            heatmap.draw_scale(canvas, legend, shown(span[0]), shown(span[1]), width=120)
        else:
            canvas.text(
                "Working it out…" if self.values is None else "Nothing to show: it never happened.", legend, TINY, FAINT
            )
        canvas.paragraph(overlays.caption(self.overlay, settings), box, SMALL, MUTED)


def draw_arrows(canvas: Canvas, grid: Grid, settings: Settings, reading: Reading) -> None:
    """Actions that are not moves are marks at the player's corners: a square to wait, a disc to bomb."""
    assert reading.thought is not None
    values = np.where(reading.thought.allowed[0], reading.thought.values[0], np.nan)
    low = 0 if reading.thought.as_chances else np.nanmin(values)
    shares = (values - low) / max(np.nanmax(values) - low, 1e-9)
    x, y = grid.centre(*(int(np.ravel(reading.state[axis])[reading.seat]) for axis in "xy"))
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
                (dx, dy), tip = DIRECTIONS[name], 0.9 + 0.55 * share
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
