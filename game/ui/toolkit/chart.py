"""Draws a `Plot`, with a read-out under the pointer, and saves it."""

import functools
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pygame

from game.core.kernel import Array
from game.options.formatting import figure, quantity
from game.storage.folders import export_path
from game.storage.writing import replacing
from game.ui.toolkit import widgets
from game.ui.toolkit.box import Box, Point
from game.ui.toolkit.canvas import Canvas
from game.ui.toolkit.focus import Ui
from game.ui.toolkit.plots import Plot, Series, spread_ticks, ticks
from game.ui.toolkit.theme import (
    BACK,
    FAINT,
    LABEL,
    LINE,
    MUTED,
    PANEL,
    RADIUS,
    RAISED,
    SERIES,
    SMALL,
    TEXT,
    TINY,
    WARN,
    Colour,
    mix,
)


def colour_of(series: Series) -> Colour:
    return SERIES[series.slot % len(SERIES)]


@dataclass(frozen=True)
class Axes:
    box: Box
    x: tuple[float, float]
    y: tuple[float, float]
    power: float = 1  # to which the share of the way along x is raised

    @classmethod
    def around(cls, plot: Plot, box: Box) -> "Axes":
        xs = np.concatenate([series.x for series in plot.series] + [[0, plot.x_end or 0]])
        ys = np.concatenate([series.y for series in plot.series] + [[level.y for level in plot.levels]])
        low, high = (ys.min(), ys.max()) if len(ys) else (0, 1)
        if 0 <= low < high * 0.6 or low == high > 0:
            low = 0
        margin = max((high - low) * 0.1, abs(high) * 0.03, 1e-3)  # wide enough for ticks of three figures to differ
        x_range = (xs.min(), max(xs.max(), xs.min() + 1))
        power = 0.5 if plot.spread_start else 1
        if plot.style == "stacked":
            return cls(box, x_range, (0, 1), power)
        bottom = low - margin if low else 0
        top = high + margin * (1.6 if plot.levels else 1)  # a level's label sits above it
        return cls(box, x_range, (bottom, top), power)

    def at(self, x: Array | float, y: Array | float) -> tuple[Array, Array]:
        across = np.maximum((np.asarray(x) - self.x[0]) / (self.x[1] - self.x[0]), 0) ** self.power
        up = (np.asarray(y) - self.y[0]) / (self.y[1] - self.y[0])
        return self.box.x + across * self.box.w, self.box.bottom - up * self.box.h

    def point(self, x: float, y: float) -> Point:
        across, down = self.at(x, y)
        return float(across), float(down)

    def points(self, x: Array, y: Array) -> list[Point]:
        return list(zip(*(values.tolist() for values in self.at(x, y)), strict=True))


def _legend_rows(canvas: Canvas, plot: Plot, width: float) -> list[list[Series]]:
    if len(plot.series) < 2 and plot.style != "stacked":
        return []
    rows: list[list[Series]] = []
    left = 0.0
    for series in plot.series:
        need = min(canvas.width(series.name, TINY), 240) + 20
        if need > left:
            rows.append([])
            left = width + 8
        rows[-1].append(series)
        left -= need
    return rows


def _data_area(canvas: Canvas, plot: Plot, box: Box) -> Box:
    room = box.inset(12, 8)
    room.cut_top(22 + 14 * len(_legend_rows(canvas, plot, room.w)), 2)
    room.cut_bottom(16)
    room.cut_left(34)
    return room


def _y_text(plot: Plot, value: float, number: Callable[[float], str]) -> str:
    return f"{value:.0%}" if plot.as_shares else number(value)


def _draw_axes(canvas: Canvas, plot: Plot, axes: Axes) -> None:
    box = axes.box
    for value in ticks(*axes.y, int(box.h / 24)):
        y = axes.point(0, value)[1]
        canvas.fill(Box(box.x, y - 0.5, box.w, 1), RAISED)
        canvas.text(_y_text(plot, value, quantity), Box(box.x - 44, y - 8, 39, 16), TINY, MUTED, 1)
    strip = Box(box.x, box.bottom + 2, box.w, 16)
    end = box.right - canvas.text(plot.x_label, strip, TINY, FAINT, 1)
    labelled_to = 0.0
    for value in spread_ticks(axes.x[1]) if plot.spread_start else ticks(*axes.x, int(box.w / 48)):
        x = axes.point(value, 0)[0]
        half = canvas.width(quantity(value), TINY) / 2 + 5
        if labelled_to < x - half and x + half < end:
            canvas.text(quantity(value), Box(x - 30, strip.y, 60, 16), TINY, MUTED, 0.5)
            labelled_to = x + half


def _draw_marks(canvas: Canvas, plot: Plot, axes: Axes) -> None:
    labelled_to = 0.0
    for value, name in plot.marks:
        x = axes.point(value, 0)[0]
        canvas.fill(Box(x - 0.5, axes.box.y, 1, axes.box.h), LINE)
        if labelled_to < x < axes.box.right - 30:
            labelled_to = x + 6 + canvas.text(name, Box(x + 3, axes.box.y, 60, 14), TINY, MUTED)


def _draw_series(canvas: Canvas, plot: Plot, axes: Axes) -> None:
    below = np.zeros(1)
    for series in plot.series:
        colour = colour_of(series)
        if plot.style == "stacked" and len(series.x) > 1:
            floor = np.broadcast_to(below, series.y.shape)
            below = floor + series.y
            canvas.polygon(axes.points(series.x, below) + axes.points(series.x, floor)[::-1], mix(PANEL, colour, 0.85))
        elif plot.style == "dots" or len(series.x) == 1:
            for point in axes.points(series.x, series.y):
                canvas.dot(point, 2.2, colour)
        else:
            canvas.line(axes.points(series.x, series.y), colour, 1.7)


def _is_crossed(box: Box, series: Series, axes: Axes) -> bool:
    if not len(series.x):
        return False
    heights = np.interp(np.arange(box.x, box.right), *axes.at(series.x, series.y))
    return bool(heights.min() < box.bottom and heights.max() > box.y)


def _draw_levels(canvas: Canvas, plot: Plot, axes: Axes) -> None:
    box = axes.box
    floor = box.bottom
    for level in sorted(plot.levels, key=lambda level: level.y):
        y = axes.point(0, level.y)[1]
        for x in np.arange(box.x, box.right - 4, 9):
            canvas.fill(Box(x, y - 0.5, 4.5, 1.2), MUTED)
        floor = min(y - 1, floor) - 13  # labels of close lines stack upwards
        if floor > box.y - 14:
            at_left = Box(box.x, floor, canvas.width(level.name, TINY) + 4, 13)
            align = 1 if _is_crossed(at_left, plot.series[0], axes) else 0
            canvas.text(level.name, Box(box.x + 2, floor - 1, box.w - 4, 14), TINY, TEXT, align)


def _draw_passings(canvas: Canvas, plot: Plot, axes: Axes) -> None:
    for level in plot.levels:
        if level.passed_at is not None:
            canvas.dot(axes.point(level.passed_at, level.y), 3.5, TEXT)


def _draw_moment(canvas: Canvas, axes: Axes, moment: float) -> None:
    box = axes.box
    x = axes.point(moment, 0)[0]
    canvas.veil(Box(x, box.y, box.right - x + 9, box.h), PANEL, 0.45)
    canvas.fill(Box(x - 0.75, box.y, 1.5, box.h), TEXT)


def _draw_flags(canvas: Canvas, plot: Plot, axes: Axes, moment: float) -> None:
    """Each number hangs from its point, and makes way for the one before."""
    series = plot.series[0]
    if not len(series.x):
        return
    colours = {number: WARN if value <= moment else FAINT for number, value in enumerate(plot.flags, 1)}
    placed: dict[int, Point] = {}
    for number, value in enumerate(plot.flags, 1):
        x, y = axes.point(value, float(np.interp(value, series.x, series.y)))
        step = 18 if y < axes.box.centre[1] else -18
        flag = (x, y + step)
        while any(math.dist(flag, other) < 17 for other in placed.values()):
            flag = (x, flag[1] + step)
        canvas.dot((x, y), 3, colours[number])
        if axes.box.y <= flag[1] <= axes.box.bottom:
            canvas.line([(x, y), flag], colours[number])
            placed[number] = flag
    for number, flag in placed.items():
        widgets.numbered_dot(canvas, flag, number, colours[number])


def paint_plot(canvas: Canvas, box: Box, plot: Plot, moment: float = math.inf) -> None:
    canvas.fill(box, PANEL, RADIUS)
    top = box.inset(12, 8)
    canvas.text(plot.title, top.cut_top(20), LABEL, MUTED)
    if plot.is_empty:
        canvas.text(plot.empty, box, SMALL, FAINT, 0.5)
        return
    for entries in _legend_rows(canvas, plot, top.w):
        row = top.cut_top(14)
        for series in entries:
            canvas.dot(row.cut_left(8, 3).centre, 3.5, colour_of(series))
            row.cut_left(canvas.text(series.name, Box(row.x, row.y, 240, row.h), TINY, MUTED), 9)
    axes = Axes.around(plot, _data_area(canvas, plot, box))
    _draw_axes(canvas, plot, axes)
    _draw_marks(canvas, plot, axes)
    _draw_levels(canvas, plot, axes)
    _draw_series(canvas, plot, axes)
    _draw_passings(canvas, plot, axes)
    if axes.x[0] <= moment <= axes.x[1]:
        _draw_moment(canvas, axes, moment)
    _draw_flags(canvas, plot, axes, moment)


def _draw_read_out(ui: Ui, plot: Plot, axes: Axes) -> None:
    canvas = ui.canvas
    box = axes.box
    x = axes.x[0] + ((ui.pointer[0] - box.x) / box.w) ** (1 / axes.power) * (axes.x[1] - axes.x[0])
    nearest = [(series, int(np.abs(series.x - x).argmin())) for series in plot.series if len(series.x)]
    x = min((series.x[index] for series, index in nearest), key=lambda tested: abs(tested - x))
    canvas.fill(Box(axes.point(x, 0)[0] - 0.5, box.y, 1, box.h), MUTED)
    height = 26 + 16 * len(nearest)
    width = 190
    left = ui.pointer[0] + 12 if ui.pointer[0] + width + 16 < canvas.box.w else ui.pointer[0] - width - 12
    card = Box(left, min(ui.pointer[1] - height / 2, box.bottom - height), width, height)
    if plot.style != "stacked":
        for series, index in nearest:
            canvas.dot(axes.point(series.x[index], series.y[index]), 4, colour_of(series))
    canvas.rimmed(card, BACK, 6, LINE)
    card = card.inset(9, 5)
    canvas.text(f"{quantity(x)} {plot.x_label}", card.cut_top(16), TINY, MUTED)
    for series, index in nearest:
        row = card.cut_top(16)
        row.cut_right(canvas.text(_y_text(plot, series.y[index], figure), row, LABEL, TEXT, 1), 6)
        canvas.text(series.name, row, TINY, colour_of(series))


def draw_charts(ui: Ui, placed: list[tuple[Box, Plot]], moment: float = math.inf) -> None:
    """`moment` is an x to mark on each. What comes after it is faded."""
    canvas = ui.canvas
    for slot, (box, plot) in enumerate(placed):
        paint = functools.partial(paint_plot, box=box, plot=plot, moment=moment)
        canvas.layer(("chart", slot), (plot, moment), box, BACK, paint, throttled=True)
    for box, plot in placed:
        ui.explain(box, plot.about)
        if box.has(ui.pointer) and not plot.is_empty:
            axes = Axes.around(plot, _data_area(canvas, plot, box))
            if axes.box.has(ui.pointer):
                _draw_read_out(ui, plot, axes)


def draw_sparkline(canvas: Canvas, box: Box, values: Sequence[float], colour: Colour) -> None:
    canvas.fill(Box(box.x, box.bottom + 2, box.w, 1), LINE)
    if len(values) > 1:
        top = max(values)
        span = max(max(values) - min(values), 1e-9)
        points = [box.at(index / (len(values) - 1), (top - value) / span) for index, value in enumerate(values)]
        canvas.line(points, colour, 1.4)


def save_picture(path: Path, box: Box, paint: Callable[[Canvas, Box], None]) -> None:
    surface = pygame.Surface((2 * box.w, 2 * box.h))
    surface.fill(PANEL)
    paint(Canvas(surface, 2), box)
    with replacing(path) as draft:
        pygame.image.save(surface, draft)


def save_chart(plot: Plot, title: str) -> Path:
    """As a PNG, with its numbers in a CSV of the same name."""
    path = export_path(f"{title} {plot.title}", ".png")
    save_picture(path, Box(0, 0, 800, 480), functools.partial(paint_plot, plot=plot))
    plot.save_csv(path.with_suffix(".csv"))
    return path
