"""What a chart shows, apart from how it is drawn."""

import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from game.core.kernel import Array
from game.storage.spreadsheet import Text, write_csv

MOST_POINTS = 240


@dataclass(frozen=True, eq=False)
class Series:
    name: str
    x: Array
    y: Array
    slot: int = 0  # which colour
    whole: tuple[Array, Array] | None = None  # before thinning and smoothing


@dataclass(frozen=True)
class Level:
    """A horizontal line, such as a paper's result or a person's mean."""

    name: str
    y: float
    passed_at: float | None = None  # the x at which the first series passed it


@dataclass(frozen=True, eq=False)
class Plot:
    title: str
    x_label: str
    series: tuple[Series, ...] = ()
    levels: tuple[Level, ...] = ()
    marks: tuple[tuple[float, str], ...] = ()  # vertical lines
    style: str = "lines"  # or "stacked" shares, or "dots"
    x_end: float | None = None
    empty: str = "No tests yet"
    about: str = ""  # one plain sentence
    flags: tuple[float, ...] = ()  # the x of each numbered point on the first series
    spread_start: bool = False  # x is drawn by its square root
    as_shares: bool = False  # y runs from 0 to 1, and is read as a percentage

    @property
    def is_empty(self) -> bool:
        return not any(len(series.x) for series in self.series)

    def save_csv(self, path: Path) -> None:
        rows = (
            (Text(series.name), float(x), float(y))
            for series in self.series
            for x, y in zip(*(series.whole or (series.x, series.y)), strict=True)
        )
        write_csv(path, ("series", self.x_label, self.title), rows)


def thinned(name: str, x: Array, y: Array, slot: int = 0, smoothing: float = 0) -> Series:
    """Means over equal runs of rows, then over a centred window of `smoothing` times the whole length."""
    known = np.isfinite(x) & np.isfinite(y)
    x, y = x[known], y[known]
    whole = (x, y)
    if len(x) > MOST_POINTS:
        starts = np.arange(MOST_POINTS) * len(x) // MOST_POINTS
        x, y = (np.add.reduceat(values, starts) / np.diff(starts, append=len(values)) for values in whole)
    if half := round(smoothing * len(y) / 2):
        places = np.arange(len(y))
        sums = np.concatenate([[0], np.cumsum(y)])
        reach = np.minimum(half, np.minimum(places, places[::-1]))  # narrower at the ends, which would else be dragged
        y = (sums[places + reach + 1] - sums[places - reach]) / (2 * reach + 1)
    return Series(name, x, y, slot, whole)


def ticks(low: float, high: float, most: int) -> list[float]:
    """Round values within the range."""
    rough = (high - low) / max(most, 1)
    power = 10 ** math.floor(math.log10(rough))
    step = next(factor * power for factor in (1, 2, 2.5, 5, 10) if factor * power >= rough)
    return [n * step for n in range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)]


def spread_ticks(high: float) -> list[float]:
    """Round values for an axis that is drawn by the square root."""
    top = math.floor(math.log10(high))
    values = [factor * 10.0**power for power in range(max(top - 2, 0), top + 1) for factor in (1, 2, 5)]
    return [0, *(value for value in values if value <= high)]
