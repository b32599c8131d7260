"""95% confidence intervals of a mean."""

import functools
import math

import numpy as np

from game.core.kernel import Array


def interval(values: Array) -> tuple[float, float] | None:
    """The mean's 95% interval: Wilson's for a rate, otherwise Student's. One value has none."""
    count, mean = len(values), float(np.mean(values))
    if values.dtype == np.bool_:
        z = 1.96
        middle = (mean + z * z / (2 * count)) / (1 + z * z / count)
        half = z * math.sqrt(mean * (1 - mean) / count + z * z / (4 * count * count)) / (1 + z * z / count)
        return max(middle - half, 0), min(middle + half, 1)
    return student_interval(count, mean, float(np.var(values)))


@functools.cache
def _students_t(freedom: int) -> float:
    from scipy.special import stdtrit  # slow to import, and training needs none of it

    return float(stdtrit(freedom, 0.975))


def student_interval(count: int, mean: float, variance: float) -> tuple[float, float] | None:
    """`variance` is the values' mean squared deviation."""
    if count < 2:
        return None
    half = _students_t(count - 1) * math.sqrt(max(variance, 0) / (count - 1))
    return mean - half, mean + half
