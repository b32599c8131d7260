"""Moving, eating and food, which a duel shares, and the solo game. docs/snake.md gives the rules in words."""

from game.core.events import weighted_sum
from game.core.kernel import inner_kernel, pasted_kernel
from game.core.rng import Rng, below, uniform
from game.snake.maps import build_walls, fill, wall_off_pockets
from game.snake.state import ACTIONS, DX, DY, EVENTS, MOST_GOLDEN, SOLO, Action, Ending, Event, Maze, State, Tile


@inner_kernel
def countdown(state: State, x: int, y: int) -> int:
    """Steps until a body leaves this tile if it does not eat: 1 at a tail, and 0 or less off all bodies."""
    return int(state.laid[y, x] - state.cleared)


@inner_kernel
def kills(state: State, x: int, y: int) -> bool:
    return bool((state.tile[y, x] == Tile.WALL) | (countdown(state, x, y) > 0))


@inner_kernel
def tile_entered(state: State, seat: int, action: int) -> tuple[int, int]:
    return state.x[seat] + DX[action], state.y[seat] + DY[action]


@inner_kernel
def harmless(state: State, seat: int) -> int:
    """A bit for each action that meets no wall and no body."""
    bits = 0
    for action in range(ACTIONS):
        x, y = tile_entered(state, seat, action)
        bits |= (not kills(state, x, y)) << action
    return bits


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
def clear_events(state: State, seat: int) -> None:
    for event in range(EVENTS):
        state.events[seat, event] = 0


@inner_kernel
def settle_events(state: State, seat: int) -> None:
    state.score[seat] += int(weighted_sum(state.events[seat], state.points))
    state.reward[seat] = weighted_sum(state.events[seat], state.reward_weights)


@inner_kernel
def start_game(state: State) -> None:
    state.turn = state.goldens = state.cleared = 0
    state.over = False
    inside = (state.width - 2) * (state.height - 2)
    state.patience = max(state.rules.least_patience, state.rules.patience_per_tile * inside)
    for seat in range(state.seats):
        state.score[seat] = state.hunger[seat] = state.ending[seat] = state.killers[seat] = state.reward[seat] = 0
        clear_events(state, seat)


@inner_kernel
def lay_snake(state: State, seat: int, x: int, y: int, heading: int) -> None:
    """A head and a tail, in place of any food there."""
    state.x[seat], state.y[seat] = x, y
    state.heading[seat] = heading
    state.length[seat] = 2
    for behind in range(2):
        body_x, body_y = x - behind * DX[heading], y - behind * DY[heading]
        state.apples -= state.tile[body_y, body_x] == Tile.APPLE
        state.tile[body_y, body_x] = Tile.EMPTY
        state.laid[body_y, body_x] = 2 - behind
        state.owner[body_y, body_x] = seat


@pasted_kernel
def reset(state: State, world_rng: Rng) -> None:
    start_game(state)
    build_walls(state, world_rng)
    for _ in range(4 + below(world_rng, 7)):
        try_food(state, world_rng, Tile.APPLE)
    if state.maze == Maze.TYPED:
        x, y = state.spawn_x[SOLO], state.spawn_y[SOLO]
        heading = state.spawn_heading[SOLO]
    else:
        x, y = state.width // 2 + 1, state.height // 2
        heading = Action.RIGHT.value
        fill(state, x - 3, y - 1, x + 1, y + 1, Tile.EMPTY)
    wall_off_pockets(state, x, y)
    lay_snake(state, SOLO, x, y, heading)


@inner_kernel
def keep_tail(state: State, seat: int) -> None:
    """Gives one snake back the tile that `cleared` has just taken from every snake."""
    if state.seats == 1:
        state.cleared -= 1
        return
    cleared = state.cleared
    for y in range(1, state.height - 1):
        for x in range(state.width):
            state.laid[y, x] += (state.owner[y, x] == seat) & (state.laid[y, x] >= cleared)


@inner_kernel
def advance(state: State, seat: int, action: int) -> Event:
    """Once the tails have moved on, moves a head onto a tile that does not kill, and eats what is there."""
    x, y = tile_entered(state, seat, action)
    state.x[seat], state.y[seat] = x, y
    state.heading[seat] = action
    food = state.tile[y, x]
    if food == Tile.EMPTY:
        state.hunger[seat] += 1
        event = Event.STEP
    else:
        state.tile[y, x] = Tile.EMPTY
        state.apples -= food == Tile.APPLE
        state.hunger[seat] = 0
        state.length[seat] += 1
        keep_tail(state, seat)
        event = Event.APPLE if food == Tile.APPLE else Event.GOLDEN
    state.laid[y, x] = state.cleared + state.length[seat]
    return event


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
    is_stocked = state.apples * state.rules.tiles_per_apple >= state.open_area
    if state.apples == 0 or (uniform(world_rng) < 1 / (scarcity + 2 * state.apples) and not is_stocked):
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
    state.ending[SOLO] = ending


@inner_kernel
def move(state: State, world_rng: Rng, action: int) -> Event:
    x, y = tile_entered(state, SOLO, action)
    if kills(state, x, y):
        end(state, Ending.WALL if state.tile[y, x] == Tile.WALL else Ending.BODY)
        return Event.DEATH
    state.cleared += 1
    event = advance(state, SOLO, action)
    forget_gone_goldens(state)
    if state.length[SOLO] == state.open_area:
        end(state, Ending.WON)
    elif state.hunger[SOLO] >= state.patience:
        end(state, Ending.OUT_OF_TIME)
        return Event.DEATH
    else:
        grow_food(state, world_rng)
        rot_goldens(state, world_rng)
    return event


@inner_kernel
def step(state: State, world_rng: Rng, action: int) -> None:
    state.turn += 1
    clear_events(state, SOLO)
    state.events[SOLO, move(state, world_rng, action).value] = 1
    settle_events(state, SOLO)
