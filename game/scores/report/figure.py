"""The report's figure, as SVG: each mean with its interval, on one axis."""

import html
from collections.abc import Sequence

from game.options.formatting import quantity
from game.scores.baselines import Standing
from game.ui.toolkit.plots import ticks

COLOURS = {"group": "#D55E00", "person": "#009E73", "bot": "#0072B2"}  # Okabe and Ito's, for colour-blind readers
WIDTH = 760
LEFT = 250  # for the labels
RIGHT = WIDTH - 20
ROW = 20
LABEL_LIMIT = 38  # characters


def _text(words: str, x: float, y: float, anchor: str, colour: str = "#222") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}" fill="{colour}">{html.escape(words)}</text>'


def _label(row: Standing) -> str:
    label = f"{row.name} ({row.note})" if row.note and row.kind != "person" else row.name
    if row.attempt > 1 or not row.is_whole:
        label += " *"
    return label if len(label) <= LABEL_LIMIT else f"{label[: LABEL_LIMIT - 1]}…"


def draw_figure(rows: Sequence[Standing], measure: str) -> str:
    ends = [end for row in rows for end in row.interval or (row.mean,)]
    means = [row.mean for row in rows]
    reach = max((max(means) - min(means)) / 2, 1)  # so that one very wide interval does not squeeze the rest
    low = max(min(ends), min(means) - reach) - reach / 20
    high = min(max(ends), max(means) + reach) + reach / 20
    bottom = ROW * (len(rows) + 1)

    def x_of(value: float) -> float:
        return LEFT + (RIGHT - LEFT) * (min(max(value, low), high) - low) / (high - low)

    parts = ['<rect width="100%" height="100%" fill="white"/>']
    for value in ticks(low, high, 8):
        parts.append(f'<path d="M{x_of(value):.1f} 6V{bottom}" stroke="#ddd"/>')
        parts.append(_text(quantity(value), x_of(value), bottom + 16, "middle"))
    parts.append(_text(f"mean {measure}, with its 95% interval", (LEFT + RIGHT) / 2, bottom + 36, "middle"))
    for place, row in enumerate(rows, 1):
        y = ROW * place
        colour = COLOURS[row.kind]
        parts.append(_text(_label(row), LEFT - 14, y + 4, "end", colour))
        if row.interval:
            left, right = map(x_of, row.interval)
            parts.append(f'<path d="M{left:.1f} {y}H{right:.1f}" stroke="{colour}" stroke-width="2"/>')
            for end, x, side in zip(row.interval, (left, right), (-1, 1), strict=True):
                if not low <= end <= high:
                    parts.append(f'<path d="M{x:.1f} {y - 4}v8l{7 * side} -4z" fill="{colour}"/>')
        parts.append(f'<circle cx="{x_of(row.mean):.1f}" cy="{y}" r="4.5" fill="{colour}"/>')
    size = f'width="{WIDTH}" height="{bottom + 46}"'
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="12">{"".join(parts)}</svg>'
    )
