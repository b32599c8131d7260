"""What lies down each of a player's ways: shelter, crates to break, power-ups and rivals."""

from game.bomberman.bitboards import NOWHERE, Cells, any_of, beside, both, either, moved, only, where, without
from game.bomberman.lookahead.forecast import floor_of, open_cells
from game.bomberman.rivals import is_rival
from game.bomberman.state import MOVES, WAIT, State, Tile
from game.core.kernel import Array, inner_kernel, shared_kernel

FADE = 0.85  # what a thing is worth for each step that it is further off
FARTHEST = 20


@shared_kernel
def note_ways(targets: Cells, worth: float, free: Cells, x: int, y: int, by_action: Array) -> None:
    """Credits each move that starts a shortest walk to one of `targets`, and waiting if this cell is one."""
    here = only(x, y)
    if any_of(both(targets, here)):
        by_action[WAIT] = max(by_action[WAIT], worth)
    unseen = without(free, here)
    neighbours = beside(here)
    edge = both(targets, unseen)
    for _ in range(FARTHEST):
        worth *= FADE
        if not any_of(edge) or any_of(both(edge, neighbours)):
            break
        unseen = without(unseen, edge)
        edge = both(beside(edge), unseen)
    for move in MOVES:
        if any_of(both(edge, moved(here, move))):
            by_action[move] = max(by_action[move], worth)


@inner_kernel
def note_digging(state: State, seat: int, future: State, by_action: Array) -> None:
    """Cells are worth more the more crates a bomb there would break, beyond those that known bombs will."""
    crates = where(future.tile, Tile.CRATE.value)
    floor = floor_of(future)
    one = two = three = NOWHERE
    for move in MOVES:
        hits = NOWHERE
        edge = crates
        for _ in range(state.reach[seat]):
            edge = both(moved(edge, move), floor)
            hits = either(hits, edge)
        three = either(three, both(two, hits))
        two = either(two, both(one, hits))
        one = either(one, hits)
    free = open_cells(state)
    for fewer, targets in enumerate((three, two, one)):
        note_ways(targets, 1 - fewer / 3, free, state.x[seat], state.y[seat], by_action)


@inner_kernel
def note_rivals(state: State, seat: int, by_action: Array) -> None:
    """A rival behind crates or bombs counts for half."""
    rivals = NOWHERE
    for other in range(state.seats):
        if is_rival(state, seat, other):
            rivals = either(rivals, only(state.x[other], state.y[other]))
    x, y = state.x[seat], state.y[seat]
    note_ways(rivals, 1.0, either(open_cells(state), rivals), x, y, by_action)
    note_ways(rivals, 0.5, either(floor_of(state), where(state.tile, Tile.CRATE.value)), x, y, by_action)
