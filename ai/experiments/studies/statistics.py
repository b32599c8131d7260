"""Statistics in which one run is one observation."""

import math
from dataclasses import dataclass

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

    @property
    def verdict(self) -> str:
        if math.isnan(self.p):
            return "too few runs to tell"
        if self.p >= 0.05:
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
    return Comparison(float(first.mean() - second.mean()), beats, float(p))
