"""What bombs, fire and falling walls do in a turn. None of it depends on what the players choose next."""

from game.bomberman.bitboards import ANY, any_of, both, where
from game.bomberman.maps import closes_at, hidden_item
from game.bomberman.state import COLUMNS, DX, DY, MOVES, ROWS, SEATS, Action, Event, Item, State, Tile
from game.core.kernel import inner_kernel
from game.core.rng import Rng


@inner_kernel
def on_board(state: State, x: int, y: int) -> bool:
    return 0 <= x < state.width and 0 <= y < state.height


@inner_kernel
def is_floor(state: State, x: int, y: int) -> bool:
    return on_board(state, x, y) and state.tile[y, x] == Tile.FLOOR


@inner_kernel
def report(state: State, seats: int, event: Event) -> None:
    """`seats` has a bit for each seat that the event happened to."""
    for seat in range(SEATS):
        state.events[seat, event.value] += seats >> seat & 1


@inner_kernel
def add_bomb(state: State, x: int, y: int, owners: int, blast: int, fuse: int) -> None:
    state.fuse[y, x] = fuse
    state.owners[y, x] = owners
    state.blast[y, x] = blast
    state.slide[y, x] = Action.WAIT
    state.bomb_x[state.bombs], state.bomb_y[state.bombs] = x, y
    state.bombs += 1


@inner_kernel
def forget_spent_bombs(state: State) -> None:
    kept = 0
    for bomb in range(state.bombs):
        x, y = state.bomb_x[bomb], state.bomb_y[bomb]
        state.bomb_x[kept], state.bomb_y[kept] = x, y
        kept += state.fuse[y, x] > 0
    state.bombs = kept


@inner_kernel
def move_bomb(state: State, bomb: int, to_x: int, to_y: int) -> None:
    x, y = state.bomb_x[bomb], state.bomb_y[bomb]
    fuse = state.fuse[y, x]
    state.fuse[y, x] = 0
    state.fuse[to_y, to_x] = fuse
    state.owners[to_y, to_x] = state.owners[y, x]
    state.blast[to_y, to_x] = state.blast[y, x]
    state.bomb_x[bomb], state.bomb_y[bomb] = to_x, to_y


@inner_kernel
def can_slide(state: State, x: int, y: int) -> bool:
    """Whether a kicked bomb may enter this cell. Two that head for one cell both stop."""
    if not is_floor(state, x, y) or state.fuse[y, x]:
        return False
    for seat in range(SEATS):
        if state.alive[seat] and state.x[seat] == x and state.y[seat] == y:
            return False
    coming = 0
    for move in MOVES:
        from_x, from_y = x - DX[move], y - DY[move]
        if on_board(state, from_x, from_y) and state.fuse[from_y, from_x]:
            coming += abs(state.slide[from_y, from_x]) == move
    return coming == 1


@inner_kernel
def mark_blocked_slides(state: State) -> bool:
    """Negates the slide of each bomb that must stop. Returns whether any bomb was sliding."""
    sliding = False
    for bomb in range(state.bombs):
        x, y = state.bomb_x[bomb], state.bomb_y[bomb]
        move = state.slide[y, x]
        if move:
            sliding = True
            if not can_slide(state, x + DX[move], y + DY[move]):
                state.slide[y, x] = -move
    return sliding


@inner_kernel
def slide_bombs(state: State) -> bool:
    """All at once: those that must stop are marked before any has moved."""
    if not mark_blocked_slides(state):
        return False
    for bomb in range(state.bombs):
        x, y = state.bomb_x[bomb], state.bomb_y[bomb]
        move = state.slide[y, x]
        state.slide[y, x] = Action.WAIT
        if move > 0:
            to_x, to_y = x + DX[move], y + DY[move]
            move_bomb(state, bomb, to_x, to_y)
            state.slide[to_y, to_x] = move
    return True


@inner_kernel
def ignite(state: State, x: int, y: int, owners: int) -> None:
    if state.fire[y, x] == 0:
        state.lit_by[y, x] = owners
    elif state.rules.simultaneous:
        state.lit_by[y, x] |= owners
    state.fire[y, x] = state.burning = state.rules.fire
    state.item[y, x] = Item.NONE


@inner_kernel
def explode(state: State, x: int, y: int) -> None:
    owners = state.owners[y, x]
    state.fuse[y, x] = 0
    ignite(state, x, y, owners)
    for move in MOVES:
        for distance in range(1, state.blast[y, x] + 1):
            far_x, far_y = x + DX[move] * distance, y + DY[move] * distance
            if not on_board(state, far_x, far_y) or state.tile[far_y, far_x] == Tile.WALL:
                break
            ignite(state, far_x, far_y, owners)
            if state.tile[far_y, far_x] == Tile.CRATE:
                if not state.rules.simultaneous:  # at once, so a later bomb of this turn reaches past it
                    state.tile[far_y, far_x] = Tile.FLOOR
                    report(state, owners, Event.CRATE)
                break


@inner_kernel
def burn_fuses(state: State) -> bool:
    exploded = False
    for bomb in range(state.bombs):
        x, y = state.bomb_x[bomb], state.bomb_y[bomb]
        if state.fuse[y, x] == 1:
            explode(state, x, y)
            exploded = True
        else:
            state.fuse[y, x] -= 1
    return exploded


@inner_kernel
def set_off_chains(state: State) -> bool:
    exploded = False
    bomb = 0
    while bomb < state.bombs:
        x, y = state.bomb_x[bomb], state.bomb_y[bomb]
        bomb += 1
        if state.fuse[y, x] and state.fire[y, x]:
            explode(state, x, y)
            exploded = True
            bomb = 0  # its fire may reach one that was already passed
    return exploded


@inner_kernel
def shorten_burning_fuses(state: State) -> None:
    for bomb in range(state.bombs):
        x, y = state.bomb_x[bomb], state.bomb_y[bomb]
        if state.fire[y, x]:
            state.fuse[y, x] = min(state.fuse[y, x], state.rules.chain_delay)


@inner_kernel
def break_burning_crates(state: State, world_rng: Rng) -> None:
    """After all of a turn's blasts, so that their order does not matter and none burns what the crate drops."""
    if not any_of(both(where(state.fire, ANY), where(state.tile, Tile.CRATE.value))):
        return
    for y in range(state.height):
        for x in range(state.width):
            if state.fire[y, x] and state.tile[y, x] == Tile.CRATE:
                state.tile[y, x] = Tile.FLOOR
                state.item[y, x] = hidden_item(state, world_rng, x, y)
                report(state, state.lit_by[y, x], Event.CRATE)


@inner_kernel
def cool(state: State) -> bool:
    if not state.burning:
        return False
    state.burning -= 1
    fire = state.fire.flat
    for cell in range(ROWS * COLUMNS):
        fire[cell] = max(fire[cell], 1) - 1
    return True


@inner_kernel
def close_walls(state: State) -> bool:
    overtime = state.turn - state.rules.sudden_death
    if overtime < 0 or overtime % state.rules.closing_pace:
        return False
    for y in range(state.height):
        for x in range(state.width):
            if closes_at(state, x, y) == state.turn:
                state.tile[y, x] = Tile.WALL
                state.fuse[y, x] = state.item[y, x] = state.fire[y, x] = 0
    forget_spent_bombs(state)
    return True


@inner_kernel
def tick(state: State, world_rng: Rng) -> bool:
    """Everything between the players' moves and their deaths. Returns whether more than a fuse changed."""
    rules = state.rules
    changed = cool(state)
    if rules.closing_rings:
        changed |= close_walls(state)
    if rules.solid_bombs:  # only those can be kicked
        changed |= slide_bombs(state)
    exploded = burn_fuses(state)
    if rules.chains and state.burning:
        if rules.chain_delay:
            shorten_burning_fuses(state)
        else:
            exploded |= set_off_chains(state)
    if exploded:
        if rules.simultaneous:
            break_burning_crates(state, world_rng)
        forget_spent_bombs(state)
    state.turn += 1
    return changed or exploded
