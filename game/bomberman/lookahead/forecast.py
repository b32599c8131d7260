"""Where the bombs in sight will burn, and which actions leave a way out.

The real rules are run on a copy of the state with everyone standing still.
"""

from typing import Annotated, TypeAlias

from game.bomberman.bitboards import (
    ANY,
    EVERYWHERE,
    NOWHERE,
    Cells,
    beside,
    both,
    count,
    either,
    get,
    has,
    put,
    where,
    without,
)
from game.bomberman.bombs import tick
from game.bomberman.rules import ahead_of, bombs_in_hand, can_enter, can_kick, is_move, place_bomb
from game.bomberman.state import ACTIONS, DX, DY, WAIT, Action, State, Tile
from game.core.kernel import Array, inner_kernel, pasted_kernel, shared_kernel
from game.core.records import Int64, record_dtype
from game.core.rng import Rng

LONGEST = 20  # turns: no rule set's fuse and fire together may be longer
ByTurn: TypeAlias = Annotated[Array, "u8", (LONGEST + 1, 3)]  # a set of cells for each turn from now


class Forecast:
    horizon: Int64
    deadly: ByTurn  # fire or wall after that turn
    open: ByTurn  # can be entered in the turn after that
    safe: ByTurn  # whoever stands there after that turn can outlive every known bomb
    threatened: Annotated[Array, "u8", (1, 3)]  # deadly in any turn
    future: State  # the board at the horizon
    world_rng: Rng  # a stand-in: the world's own stream is never read


FORECAST = record_dtype(Forecast)


@inner_kernel
def floor_of(state: State) -> Cells:
    return without(EVERYWHERE, where(state.tile, ANY))


@shared_kernel
def open_cells(state: State) -> Cells:
    return without(floor_of(state), where(state.fuse, ANY) if state.rules.solid_bombs else NOWHERE)


@inner_kernel
def horizon_of(state: State) -> int:
    rules = state.rules
    if rules.closing_rings and state.turn + rules.fuse + rules.fire >= rules.sudden_death:
        return rules.fuse + rules.fire
    longest = 0
    for bomb in range(state.bombs):
        longest = max(longest, state.fuse[state.bomb_y[bomb], state.bomb_x[bomb]])
    return max(longest + rules.fire - 1, 1)


@pasted_kernel
def simulate(forecast: Forecast) -> None:
    """Runs `future` to the horizon, then works back from it to the cells that can be survived."""
    future = forecast.future
    horizon = forecast.horizon = horizon_of(future)
    deadly = free = threatened = NOWHERE
    for ahead in range(1, horizon + 1):
        if tick(future, forecast.world_rng) or ahead == 1:
            deadly = either(where(future.fire, ANY), where(future.tile, Tile.WALL.value))
            free = open_cells(future)
            threatened = either(threatened, deadly)
        put(forecast.deadly, ahead, deadly)
        put(forecast.open, ahead, free)
    put(forecast.threatened, 0, threatened)
    safe = EVERYWHERE
    for ahead in range(horizon, 0, -1):
        safe = without(either(safe, beside(both(safe, get(forecast.open, ahead)))), get(forecast.deadly, ahead))
        put(forecast.safe, ahead, safe)


@shared_kernel
def foresee(forecast: Forecast, state: State, seat: int, action: int, bombers: int) -> None:
    """The forecast if `seat` bombs or kicks by `action`, and the seats with a bit in `bombers` bomb too."""
    forecast.future = state
    future = forecast.future
    if is_move(action):
        future.slide[state.y[seat] + DY[action], state.x[seat] + DX[action]] = action
    for other in range(state.seats):
        if bombers >> other & 1 or (other == seat and action == Action.BOMB):
            place_bomb(future, other)
    simulate(forecast)


@inner_kernel
def survives(forecast: Forecast, x: int, y: int) -> bool:
    """Whether one can live on from standing here after the coming turn."""
    return has(get(forecast.safe, 1), x, y)


@inner_kernel
def burns_in(forecast: Forecast, x: int, y: int) -> int:
    """Turns until this cell kills, or 0 if it will not."""
    if has(get(forecast.threatened, 0), x, y):
        for ahead in range(1, forecast.horizon + 1):
            if has(get(forecast.deadly, ahead), x, y):
                return ahead
    return 0


@shared_kernel
def freedom(forecast: Forecast, start: Cells, turns: int) -> int:
    """How many survivable cells one could be on, `turns` turns after standing on one of `start`."""
    reached = both(start, get(forecast.safe, 1))
    for turn in range(1, turns + 1):
        stepped = both(beside(reached), get(forecast.open, min(turn, forecast.horizon)))
        reached = both(either(reached, stepped), get(forecast.safe, min(turn + 1, forecast.horizon)))
    return count(reached)


@inner_kernel
def walks(state: State, seat: int, action: int) -> bool:
    return is_move(action) and can_enter(state, state.x[seat] + DX[action], state.y[seat] + DY[action])


@inner_kernel
def destination(state: State, seat: int, action: int) -> tuple[int, int]:
    moved = walks(state, seat, action)
    return state.x[seat] + DX[action] * moved, state.y[seat] + DY[action] * moved


@inner_kernel
def moves_bombs(state: State, seat: int, action: int) -> bool:
    """Whether the action places or kicks a bomb, and so needs a forecast of its own."""
    x, y = ahead_of(state, seat, action)
    if action == Action.BOMB:
        return state.fuse[y, x] == 0 and bombs_in_hand(state, seat) > 0
    return is_move(action) and can_kick(state, seat, x, y)


@pasted_kernel
def escapes(state: State, seat: int, forecasts: Array) -> int:
    """A bit for each action that does something, or waits, and leaves a way out. With no way out, for each of those.

    Leaves the plain forecast in `forecasts[Action.WAIT]`, and that of a bomb or kick under its action.
    """
    foresee(forecasts[WAIT], state, seat, WAIT, 0)
    possible = safe = 0
    for action in range(ACTIONS):
        special = moves_bombs(state, seat, action)
        if special:
            foresee(forecasts[action], state, seat, action, 0)
        if special or action == Action.WAIT or walks(state, seat, action):
            x, y = destination(state, seat, action)
            possible |= 1 << action
            safe |= survives(forecasts[action if special else WAIT], x, y) << action
    return safe or possible


@inner_kernel
def urgency(state: State, turns: int) -> float:
    """1 for what happens in the coming turn, falling towards 0 over a fuse's length; 0 for never."""
    return 0.0 if turns == 0 else max(1 - (turns - 1) / (state.rules.fuse + 1), 0.05)
