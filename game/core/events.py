"""The rules report events. A score is one fixed weighting of them, and a learner's reward is another."""

from game.core.kernel import Array, inner_kernel


@inner_kernel
def weighted_sum(events: Array, weights: Array) -> float:
    """`events` counts each kind, for one seat and turn."""
    total = 0
    for event in range(len(weights)):
        total += events[event] * weights[event]
    return total
