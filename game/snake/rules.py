"""A new game of Snake, and one step of it. docs/snake.md gives the rules in words."""

from game.core.kernel import Record, inner_kernel, pasted_kernel
from game.core.rng import below, uniform
from game.snake.maps import build_walls, fill, wall_off_pockets
from game.snake.state import APPLE_SCORE, DEATH_REWARD, DX, DY, GOLDEN_SCORE, MOST_GOLDEN, Action, Ending, Tile


@inner_kernel
def countdown(state: Record, x: int, y: int) -> int:
    """Steps until the body leaves this tile if it does not eat: 1 at the tail, and 0 or less off the body."""
    return int(state.laid[y, x] - state.head + state.length)


@inner_kernel
def kills(state: Record, x: int, y: int) -> bool:
    return bool((state.tile[y, x] == Tile.WALL) | (countdown(state, x, y) > 0))


@inner_kernel
def try_food(state: Record, world_rng: Record, food: Tile) -> bool:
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


@pasted_kernel
def set_up(state: Record, world_rng: Record) -> None:
    state.turn = state.score = state.hunger = state.goldens = state.ending = state.reward = 0
    state.over = False
    state.head = state.length = 2
    state.patience = max(40, 2 * (state.width - 2) * (state.height - 2))
    build_walls(state, world_rng)
    for _ in range(4 + below(world_rng, 7)):
        try_food(state, world_rng, Tile.APPLE)
    x, y = state.width // 2, state.height // 2
    fill(state, x - 2, y - 1, x + 2, y + 1, Tile.EMPTY)
    state.x, state.y, state.heading = x + 1, y, Action.RIGHT
    wall_off_pockets(state)
    state.laid[y, x], state.laid[y, x + 1] = 1, 2


@inner_kernel
def advance(state: Record, action: int) -> int:
    """Moves the head onto a tile that does not kill, and returns the score of what it eats there."""
    state.x += DX[action]
    state.y += DY[action]
    state.heading = action
    state.head += 1
    state.laid[state.y, state.x] = state.head
    food = state.tile[state.y, state.x]
    if food == Tile.EMPTY:
        state.hunger += 1
        return 0
    state.tile[state.y, state.x] = Tile.EMPTY
    state.length += 1
    state.hunger = 0
    state.apples -= food == Tile.APPLE
    return APPLE_SCORE if food == Tile.APPLE else GOLDEN_SCORE


@inner_kernel
def forget_gone_goldens(state: Record) -> None:
    kept = 0
    for golden in range(state.goldens):
        x, y = state.golden_x[golden], state.golden_y[golden]
        state.golden_x[kept], state.golden_y[kept], state.golden_born[kept] = x, y, state.golden_born[golden]
        kept += state.tile[y, x] == Tile.GOLDEN
    state.goldens = kept


@inner_kernel
def grow_food(state: Record, world_rng: Record) -> None:
    scarcity = max(1, 6 - (state.width + state.height) // 10)
    if state.apples == 0 or uniform(world_rng) < 1 / (scarcity + 2 * state.apples):
        for _ in range(10):
            if try_food(state, world_rng, Tile.APPLE):
                break
    if uniform(world_rng) < 1 / (5 * scarcity + 5 * state.goldens) and state.goldens < MOST_GOLDEN:
        try_food(state, world_rng, Tile.GOLDEN)


@inner_kernel
def rot_goldens(state: Record, world_rng: Record) -> None:
    for golden in range(state.goldens):
        if state.turn - state.golden_born[golden] > (state.width + state.height) // 3 and uniform(world_rng) < 0.33:
            state.tile[state.golden_y[golden], state.golden_x[golden]] = Tile.EMPTY
    forget_gone_goldens(state)


@inner_kernel
def end(state: Record, ending: Ending) -> None:
    state.over, state.ending = True, ending
    if ending != Ending.FILLED:
        state.reward = DEATH_REWARD


@inner_kernel
def step(state: Record, world_rng: Record, action: int) -> None:
    state.turn += 1
    x, y = state.x + DX[action], state.y + DY[action]
    if kills(state, x, y):
        end(state, Ending.WALL if state.tile[y, x] == Tile.WALL else Ending.BODY)
        return
    eaten = advance(state, action)
    forget_gone_goldens(state)
    state.score += eaten
    state.reward = eaten if eaten else state.step_reward
    if state.length == state.open_area:
        end(state, Ending.FILLED)
    elif state.hunger >= state.patience:
        end(state, Ending.STARVED)
    else:
        grow_food(state, world_rng)
        rot_goldens(state, world_rng)
