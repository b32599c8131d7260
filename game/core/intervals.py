"""95% confidence intervals of a mean."""

import functools
import math

import numpy as np

from game.core.kernel import Array


def interval(values: Array) -> tuple[float, float] | None:
    """The mean's 95% interval: Wilson's for a rate, otherwise Student's. One value has none."""
    mean = float(np.mean(values))
    if values.dtype == np.bool_:
        return wilson_interval(len(values), mean)
    return student_interval(len(values), mean, float(np.var(values)))


def wilson_interval(count: int, rate: float) -> tuple[float, float]:
    z = 1.96
    centre = (rate + z * z / (2 * count)) / (1 + z * z / count)
    half_width = z * math.sqrt(rate * (1 - rate) / count + z * z / (4 * count * count)) / (1 + z * z / count)
    return max(centre - half_width, 0), min(centre + half_width, 1)


@functools.cache
def _students_t(degrees_of_freedom: int) -> float:
    from scipy.special import stdtrit  # slow to import, and training needs none of it

    return float(stdtrit(degrees_of_freedom, 0.975))


def student_interval(count: int, mean: float, variance: float) -> tuple[float, float] | None:
    """`variance` is the values' mean squared deviation."""
    if count < 2:
        return None
    half_width = _students_t(count - 1) * math.sqrt(max(variance, 0) / (count - 1))
    return mean - half_width, mean + half_width
