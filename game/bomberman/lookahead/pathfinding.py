"""What lies down each of a player's ways: shelter, crates to break, power-ups and rivals."""

from game.bomberman.lookahead.bitboards import NOWHERE, Cells, any_of, beside, both, either, moved, only, where, without
from game.bomberman.lookahead.forecast import floor_of, open_cells
from game.bomberman.state import MOVES, WAIT, Tile
from game.core.kernel import Array, Record, inner_kernel, shared_kernel

FADE = 0.85  # what a thing is worth for each step that it is further off
FARTHEST = 20


@shared_kernel
def note_ways(targets: Cells, worth: float, free: Cells, x: int, y: int, by_action: Array) -> None:
    """Credits each move that starts a shortest walk to one of `targets`, and waiting if this cell is one."""
    here = only(x, y)
    if any_of(both(targets, here)):
        by_action[WAIT] = max(by_action[WAIT], worth)
    unseen, doorsteps = without(free, here), beside(here)
    edge = both(targets, unseen)
    for _ in range(FARTHEST):
        worth *= FADE
        if not any_of(edge) or any_of(both(edge, doorsteps)):
            break
        unseen = without(unseen, edge)
        edge = both(beside(edge), unseen)
    for move in MOVES:
        if any_of(both(edge, moved(here, move))):
            by_action[move] = max(by_action[move], worth)


@inner_kernel
def note_digging(state: Record, seat: int, future: Record, by_action: Array) -> None:
    """Cells are worth more the more crates a bomb there would break, beyond those that known bombs will."""
    crates, floor = where(future.tile, Tile.CRATE.value), floor_of(future)
    one = two = three = NOWHERE
    for move in MOVES:
        hits, edge = NOWHERE, crates
        for _ in range(state.reach[seat]):
            edge = both(moved(edge, move), floor)
            hits = either(hits, edge)
        one, two, three = either(one, hits), either(two, both(one, hits)), either(three, both(two, hits))
    free = open_cells(state)
    for fewer, targets in enumerate((three, two, one)):
        note_ways(targets, 1 - fewer / 3, free, state.x[seat], state.y[seat], by_action)


@inner_kernel
def note_rivals(state: Record, seat: int, by_action: Array) -> None:
    """A rival behind crates or bombs counts for half."""
    rivals = NOWHERE
    for other in range(state.seats):
        if other != seat and state.alive[other]:
            rivals = either(rivals, only(state.x[other], state.y[other]))
    x, y = state.x[seat], state.y[seat]
    note_ways(rivals, 1.0, either(open_cells(state), rivals), x, y, by_action)
    note_ways(rivals, 0.5, either(floor_of(state), where(state.tile, Tile.CRATE.value)), x, y, by_action)
