"""Statistics in which one run is one observation."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import stats

from game.core.kernel import Array


def standard_error(values: Array) -> float:
    return float(stats.sem(values)) if len(values) > 1 else math.nan


def bootstrap_interval(values: Array) -> tuple[float, float] | None:
    """The mean's 95% percentile interval."""
    if len(values) < 2:
        return None
    bootstrap = stats.bootstrap((values,), np.mean, method="percentile", rng=np.random.default_rng(0))
    return float(bootstrap.confidence_interval.low), float(bootstrap.confidence_interval.high)


@dataclass(frozen=True)
class Comparison:
    difference: float  # of the means
    beats: float  # the chance that a run of the first beats a run of the second, ties counting half
    p: float  # Welch's test; NaN where there are too few runs
    corrected_p: float  # for the other comparisons made with it

    @property
    def verdict(self) -> str:
        if math.isnan(self.p):
            return "too few runs to tell"
        if self.corrected_p >= 0.05:
            return "within noise"
        return "better" if self.difference > 0 else "worse"


def compare(first: Array, second: Array) -> Comparison:
    beats = float(np.mean((np.sign(first[:, None] - second) + 1) / 2))
    p = math.nan
    if min(len(first), len(second)) > 1:
        deviations = [np.std(values, ddof=1) + 1e-12 for values in (first, second)]
        p = stats.ttest_ind_from_stats(
            first.mean(), deviations[0], len(first), second.mean(), deviations[1], len(second), equal_var=False
        ).pvalue
    return Comparison(float(first.mean() - second.mean()), beats, float(p), float(p))


def holm(p_values: Sequence[float]) -> list[float]:
    """The smallest of m is multiplied by m, the next by m − 1, and so on. None falls below an earlier one."""
    tested = sorted((p, index) for index, p in enumerate(p_values) if not math.isnan(p))
    corrected = list(p_values)
    highest = 0.0
    for rank, (p, index) in enumerate(tested):
        highest = max(highest, p * (len(tested) - rank))
        corrected[index] = min(highest, 1.0)
    return corrected


def compare_all(pairs: Sequence[Sequence[Array]]) -> list[Comparison]:
    """As one family, so that the chance of any false finding among them is at most 5%."""
    alone = [compare(*pair) for pair in pairs]
    corrected = holm([comparison.p for comparison in alone])
    return [replace(comparison, corrected_p=p) for comparison, p in zip(alone, corrected, strict=True)]
