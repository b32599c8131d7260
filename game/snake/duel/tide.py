"""The tide, which floods a duel's board from the edges in, so that the snakes must meet and the round must end."""

from game.core.kernel import inner_kernel, shared_kernel
from game.snake.rules import forget_gone_goldens
from game.snake.state import COLUMNS, State, Tile

BEACH = 2  # tiles along the coming shore whose walls crumble, so that the water cuts nobody off


@inner_kernel
def is_beyond(state: State, x: int, y: int, shore_x: int, shore_y: int) -> bool:
    return (min(x, state.width - 1 - x) <= shore_x) | (min(y, state.height - 1 - y) <= shore_y)


@inner_kernel
def is_water(state: State, x: int, y: int) -> bool:
    return (state.floods > 0) & is_beyond(state, x, y, state.shore_x, state.shore_y)


@inner_kernel
def floods_next(state: State, x: int, y: int) -> bool:
    """Whether it is water, or the border, after the next flood."""
    return is_beyond(state, x, y, state.next_shore_x, state.next_shore_y)


@inner_kernel
def steps_to_flood(state: State) -> int:
    """The moves that may still enter the tiles that flood next."""
    return state.flood_turn - state.turn


@inner_kernel
def is_warning(state: State) -> bool:
    return steps_to_flood(state) <= state.rules.flood_warning


@inner_kernel
def plan_next_flood(state: State) -> None:
    """Both shores reach the island together. The flood after that takes the island too."""
    last_x = max(state.width - 2 - state.rules.island, 0) // 2
    last_y = max(state.height - 2 - state.rules.island, 0) // 2
    floods = max(last_x, last_y)
    if state.floods < floods:
        state.next_shore_x = -(-(state.floods + 1) * last_x // floods)
        state.next_shore_y = -(-(state.floods + 1) * last_y // floods)
    else:
        state.next_shore_x = state.next_shore_y = COLUMNS


@inner_kernel
def start_tide(state: State) -> None:
    state.floods = state.shore_x = state.shore_y = 0
    state.flood_turn = int(state.rules.calm_per_tile * (state.width + state.height))
    plan_next_flood(state)


@shared_kernel
def crumble_walls(state: State) -> None:
    for y in range(1 + state.shore_y, state.height - 1 - state.shore_y):
        for x in range(1 + state.shore_x, state.width - 1 - state.shore_x):
            on_beach = is_beyond(state, x, y, state.next_shore_x + BEACH, state.next_shore_y + BEACH)
            if on_beach and state.tile[y, x] == Tile.WALL:
                state.tile[y, x] = Tile.EMPTY
                state.open_area += 1


@shared_kernel
def flood(state: State) -> None:
    """It kills nobody by itself: a body slides out of the water, and a head has one step to do so."""
    for y in range(1, state.height - 1):
        for x in range(1, state.width - 1):
            if floods_next(state, x, y) and state.tile[y, x] != Tile.WALL:
                state.apples -= state.tile[y, x] == Tile.APPLE
                state.tile[y, x] = Tile.WALL
                state.open_area -= 1
    forget_gone_goldens(state)
    state.floods += 1
    state.flood_turn += state.rules.flood_every
    state.shore_x, state.shore_y = state.next_shore_x, state.next_shore_y
    plan_next_flood(state)


@inner_kernel
def move_tide(state: State) -> None:
    if steps_to_flood(state) == state.rules.flood_warning:
        crumble_walls(state)
    elif steps_to_flood(state) == 0:
        flood(state)
