"""The Markdown tables that every sweep's report is made of."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence

from ai.experiments.sweeps.statistics import compare_all, standard_error
from game.core.kernel import Array
from game.options.formatting import figure


def _cell(value: object) -> str:
    """A user's text stays text, whatever Markdown would make of it."""
    return re.sub(r"[\\|<\[*`]", r"\\\g<0>", " ".join(str(value).split()))


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    return "\n".join(f"| {' | '.join(map(_cell, row))} |" for row in (header, ["---"] * len(header), *rows))


def with_error(values: Array) -> str:
    error = standard_error(values)
    return figure(values.mean()) + ("" if math.isnan(error) else f" ({figure(error, abs(values.mean()))})")


def comparison_table(title: str, pairs: Mapping[str, Sequence[Array]]) -> str:
    """A row for each pair of arms' values."""
    rows = []
    for name, comparison in zip(pairs, compare_all(list(pairs.values())), strict=True):
        p_values = ("–" if math.isnan(p) else f"{p:.2g}" for p in (comparison.p, comparison.corrected_p))
        rows.append([name, figure(comparison.difference), f"{comparison.beats:.2f}", *p_values, comparison.verdict])
    return table((title, "Difference", "Beats", "p", "Corrected p", "Verdict"), rows)
