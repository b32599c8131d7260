"""How a player stands to its living rivals."""

from game.bomberman.state import State
from game.core.kernel import inner_kernel


@inner_kernel
def is_rival(state: State, seat: int, other: int) -> bool:
    return bool(other != seat and state.alive[other])


@inner_kernel
def apart(state: State, seat: int, other: int) -> int:
    """In steps, ignoring whatever lies between."""
    return int(abs(state.x[seat] - state.x[other]) + abs(state.y[seat] - state.y[other]))


@inner_kernel
def count_rivals(state: State, seat: int) -> int:
    rivals = 0
    for other in range(state.seats):
        rivals += is_rival(state, seat, other)
    return rivals


@inner_kernel
def nearest_rival(state: State, seat: int) -> int:
    """The player's own seat if there is none."""
    nearest = seat
    for other in range(state.seats):
        is_nearer = nearest == seat or apart(state, seat, other) < apart(state, seat, nearest)
        if is_rival(state, seat, other) and is_nearer:
            nearest = other
    return nearest


@inner_kernel
def squashed_lead(state: State, seat: int) -> float:
    """Its lead on points, between −1 and 1. It is 0 under rules where points settle no round."""
    if not state.rules.bell:
        return 0.0
    lead = 10_000
    for other in range(state.seats):
        if is_rival(state, seat, other):
            lead = min(lead, state.score[seat] - state.score[other])
    return lead / (abs(lead) + 30)
