"""A new game of Snake, and one step of it. docs/snake.md gives the rules in words."""

from game.core.events import weighted_sum
from game.core.kernel import inner_kernel, pasted_kernel
from game.core.rng import Rng, below, uniform
from game.snake.maps import build_walls, fill, wall_off_pockets
from game.snake.state import DX, DY, EVENTS, MOST_GOLDEN, Action, Ending, Event, State, Tile


@inner_kernel
def countdown(state: State, x: int, y: int) -> int:
    """Steps until the body leaves this tile if it does not eat: 1 at the tail, and 0 or less off the body."""
    return int(state.laid[y, x] - state.head + state.length)


@inner_kernel
def kills(state: State, x: int, y: int) -> bool:
    return bool((state.tile[y, x] == Tile.WALL) | (countdown(state, x, y) > 0))


@inner_kernel
def try_food(state: State, world_rng: Rng, food: Tile) -> bool:
    """One attempt, which fails on a taken tile. As in the authors' program, it may draw the far border."""
    x, y = 1 + below(world_rng, state.width - 1), 1 + below(world_rng, state.height - 1)
    if state.tile[y, x] != Tile.EMPTY or countdown(state, x, y) > 0:
        return False
    state.tile[y, x] = food
    if food == Tile.APPLE:
        state.apples += 1
    else:
        state.golden_x[state.goldens], state.golden_y[state.goldens] = x, y
        state.golden_born[state.goldens] = state.turn
        state.goldens += 1
    return True


@inner_kernel
def clear_events(state: State) -> None:
    for event in range(EVENTS):
        state.events[event] = 0


@pasted_kernel
def reset(state: State, world_rng: Rng) -> None:
    state.turn = state.score = state.hunger = state.goldens = state.ending = state.reward = 0
    state.over = False
    clear_events(state)
    state.head = state.length = 2
    inside = (state.width - 2) * (state.height - 2)
    state.patience = max(state.rules.least_patience, state.rules.patience_per_tile * inside)
    build_walls(state, world_rng)
    for _ in range(4 + below(world_rng, 7)):
        try_food(state, world_rng, Tile.APPLE)
    x, y = state.width // 2, state.height // 2
    fill(state, x - 2, y - 1, x + 2, y + 1, Tile.EMPTY)
    state.x, state.y = x + 1, y
    state.heading = Action.RIGHT
    wall_off_pockets(state)
    state.laid[y, x], state.laid[y, x + 1] = 1, 2


@inner_kernel
def advance(state: State, action: int) -> Event:
    """Moves the head onto a tile that does not kill, and eats what is there."""
    state.x += DX[action]
    state.y += DY[action]
    state.heading = action
    state.head += 1
    state.laid[state.y, state.x] = state.head
    food = state.tile[state.y, state.x]
    if food == Tile.EMPTY:
        state.hunger += 1
        return Event.STEP
    state.tile[state.y, state.x] = Tile.EMPTY
    state.length += 1
    state.hunger = 0
    state.apples -= food == Tile.APPLE
    return Event.APPLE if food == Tile.APPLE else Event.GOLDEN


@inner_kernel
def forget_gone_goldens(state: State) -> None:
    kept = 0
    for golden in range(state.goldens):
        x, y = state.golden_x[golden], state.golden_y[golden]
        state.golden_x[kept], state.golden_y[kept] = x, y
        state.golden_born[kept] = state.golden_born[golden]
        kept += state.tile[y, x] == Tile.GOLDEN
    state.goldens = kept


@inner_kernel
def grow_food(state: State, world_rng: Rng) -> None:
    scarcity = max(1, 6 - (state.width + state.height) // 10)
    if state.apples == 0 or uniform(world_rng) < 1 / (scarcity + 2 * state.apples):
        for _ in range(10):
            if try_food(state, world_rng, Tile.APPLE):
                break
    if uniform(world_rng) < 1 / (5 * scarcity + 5 * state.goldens) and state.goldens < MOST_GOLDEN:
        try_food(state, world_rng, Tile.GOLDEN)


@inner_kernel
def rot_goldens(state: State, world_rng: Rng) -> None:
    for golden in range(state.goldens):
        is_old = state.turn - state.golden_born[golden] > (state.width + state.height) // 3
        if is_old and uniform(world_rng) < state.rules.rot_chance:
            state.tile[state.golden_y[golden], state.golden_x[golden]] = Tile.EMPTY
    forget_gone_goldens(state)


@inner_kernel
def end(state: State, ending: Ending) -> None:
    state.over = True
    state.ending = ending


@inner_kernel
def move(state: State, world_rng: Rng, action: int) -> Event:
    x, y = state.x + DX[action], state.y + DY[action]
    if kills(state, x, y):
        end(state, Ending.WALL if state.tile[y, x] == Tile.WALL else Ending.BODY)
        return Event.DEATH
    event = advance(state, action)
    forget_gone_goldens(state)
    if state.length == state.open_area:
        end(state, Ending.FILLED)
    elif state.hunger >= state.patience:
        end(state, Ending.STARVED)
        return Event.DEATH
    else:
        grow_food(state, world_rng)
        rot_goldens(state, world_rng)
    return event


@inner_kernel
def step(state: State, world_rng: Rng, action: int) -> None:
    state.turn += 1
    clear_events(state)
    state.events[move(state, world_rng, action).value] = 1
    state.score += int(weighted_sum(state.events, state.points))
    state.reward = weighted_sum(state.events, state.reward_weights)
