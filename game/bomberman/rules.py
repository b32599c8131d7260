"""One turn of Bomberman, under either rule set. docs/bomberman.md gives the rules in words."""

from game.bomberman.bombs import add_bomb, award, is_floor, tick
from game.bomberman.state import (
    ARCADE_BELL,
    ARCADE_DEATH_POINTS,
    ARCADE_FUSE,
    BLOCKED_POINTS,
    DX,
    DY,
    ITEM_POINTS,
    KILL_POINTS,
    MOST_BOMBS,
    MOST_REACH,
    SEATS,
    THESIS_DEATH_POINTS,
    THESIS_FUSE,
    THESIS_SUDDEN_DEATH,
    TURN_LIMIT,
    TURN_POINTS,
    WIN_POINTS,
    Action,
    Ending,
    Item,
    Tile,
)
from game.core.kernel import Array, Record, inner_kernel
from game.core.rng import uniform


@inner_kernel
def is_move(action: int) -> bool:
    return Action.WAIT < action < Action.BOMB


@inner_kernel
def fuse_length(state: Record) -> int:
    return ARCADE_FUSE if state.arcade else THESIS_FUSE


@inner_kernel
def can_enter(state: Record, x: int, y: int) -> bool:
    return is_floor(state, x, y) and not (state.arcade and state.fuse[y, x] > 0)


@inner_kernel
def can_kick(state: Record, seat: int, x: int, y: int) -> bool:
    return bool(state.kick[seat] and is_floor(state, x, y) and state.fuse[y, x] > 0)


@inner_kernel
def bombs_in_hand(state: Record, seat: int) -> int:
    if not state.arcade:
        return 1  # there is always another
    held = state.stock[seat]
    for bomb in range(state.bombs):
        held -= state.owners[state.bomb_y[bomb], state.bomb_x[bomb]] >> seat & 1
    return held


@inner_kernel
def move_players(state: Record, actions: Array) -> None:
    """Moves are judged by the board as it stood, so a bomb placed this turn blocks nobody."""
    kicks = 0
    for seat in range(state.seats):
        action = actions[seat]
        if state.alive[seat] and is_move(action):
            x, y = state.x[seat] + DX[action], state.y[seat] + DY[action]
            if can_enter(state, x, y):
                state.x[seat], state.y[seat] = x, y
            elif can_kick(state, seat, x, y):
                kicks |= 1 << seat
            elif not state.arcade:
                state.reward[seat] += BLOCKED_POINTS
    if kicks:
        kick_bombs(state, actions, kicks)


@inner_kernel
def kick_bombs(state: Record, actions: Array, kickers: int) -> None:
    """A bomb kicked two ways at once stays where it is."""
    for seat in range(state.seats):
        if kickers >> seat & 1:
            move = actions[seat]
            x, y = state.x[seat] + DX[move], state.y[seat] + DY[move]
            state.slide[y, x] = move
            for other in range(state.seats):
                theirs = actions[other]
                if (
                    kickers >> other & 1
                    and theirs != move
                    and (state.x[other] + DX[theirs] == x and state.y[other] + DY[theirs] == y)
                ):
                    state.slide[y, x] = Action.WAIT


@inner_kernel
def place_bomb(state: Record, seat: int) -> None:
    """Of players who bomb one cell together, the thesis serves the lowest seat; in the arcade they share the bomb."""
    x, y = state.x[seat], state.y[seat]
    fresh = fuse_length(state) + 1  # this turn's tick is still to come
    if bombs_in_hand(state, seat) <= 0:
        return
    if state.fuse[y, x] == 0:
        add_bomb(state, x, y, 1 << seat, state.reach[seat], fresh)
    elif state.arcade and state.fuse[y, x] == fresh:
        state.owners[y, x] |= 1 << seat
        state.blast[y, x] = max(state.blast[y, x], state.reach[seat])


@inner_kernel
def die(state: Record, seat: int, ending: Ending) -> None:
    state.alive[seat] = False
    state.ending[seat] = ending
    state.reward[seat] += ARCADE_DEATH_POINTS if state.arcade else THESIS_DEATH_POINTS


@inner_kernel
def suffer(state: Record, seat: int) -> None:
    x, y = state.x[seat], state.y[seat]
    if state.tile[y, x] == Tile.WALL:
        die(state, seat, Ending.SUDDEN_DEATH)
    elif state.fire[y, x]:
        killers, own = state.lit_by[y, x], 1 << seat
        award(state, killers & ~own if state.arcade else killers, KILL_POINTS)
        die(state, seat, Ending.OWN_BOMB if killers & own else Ending.OTHERS_BOMB if killers else Ending.SUDDEN_DEATH)


@inner_kernel
def suffer_blasts_and_walls(state: Record) -> None:
    suicides = 0
    for seat in range(state.seats):
        if state.alive[seat]:
            suffer(state, seat)
            suicides |= (state.ending[seat] == Ending.OWN_BOMB) << seat
    for seat in range(state.seats if state.arcade else 0):
        if suicides >> seat & 1:  # a blast that kills its owner earns nothing, whatever else it hits
            state.reward[seat] = ARCADE_DEATH_POINTS


@inner_kernel
def standing(state: Record, seat: int) -> int:
    """Points, and between equals, who reached them first."""
    reached = state.turn if state.reward[seat] else state.scored_at[seat]
    return (state.score[seat] + state.reward[seat]) * TURN_LIMIT - reached


@inner_kernel
def ring_bell(state: Record) -> None:
    """The walls take all but the leader. With no single leader they take everyone."""
    losers = 0
    for seat in range(state.seats):
        for other in range(state.seats):
            ahead = standing(state, other) >= standing(state, seat)
            losers |= (other != seat and state.alive[other] > 0 and ahead) << seat
    for seat in range(state.seats):
        if state.alive[seat] and losers >> seat & 1:
            die(state, seat, Ending.SUDDEN_DEATH)


@inner_kernel
def collect_items(state: Record) -> None:
    """Players who reach a power-up together all get it."""
    for seat in range(state.seats):
        item = state.item[state.y[seat], state.x[seat]]
        if state.alive[seat] and item:
            state.reward[seat] += ITEM_POINTS
            state.stock[seat] = min(state.stock[seat] + (item == Item.BOMB), MOST_BOMBS)
            state.reach[seat] = min(state.reach[seat] + (item == Item.REACH), MOST_REACH)
            state.kick[seat] |= item == Item.KICK
    for seat in range(state.seats):
        if state.alive[seat]:
            state.item[state.y[seat], state.x[seat]] = Item.NONE


@inner_kernel
def rain_bombs(state: Record, world_rng: Record, turn: int) -> None:
    """The thesis's sudden death. These bombs belong to nobody and wait one turn longer than a player's."""
    chance = (turn - THESIS_SUDDEN_DEATH) / (50 * turn)
    for y in range(state.height):
        for x in range(state.width):
            if state.tile[y, x] == Tile.FLOOR and state.fuse[y, x] == 0 and uniform(world_rng) < chance:
                add_bomb(state, x, y, 0, 2, THESIS_FUSE + 1)


@inner_kernel
def judge(state: Record) -> None:
    survivors = 0
    for seat in range(SEATS):
        survivors += state.alive[seat]
    state.over = survivors <= 1 or state.turn >= TURN_LIMIT
    for seat in range(state.seats if state.over else 0):
        if state.alive[seat]:
            state.ending[seat] = Ending.WON if survivors == 1 else Ending.TIME_UP
            state.reward[seat] += WIN_POINTS * (state.arcade and survivors == 1)


@inner_kernel
def step(state: Record, world_rng: Record, actions: Array) -> None:
    turn = state.turn
    for seat in range(SEATS):
        state.reward[seat] = TURN_POINTS * (state.alive[seat] and not state.arcade)
    move_players(state, actions)
    for seat in range(state.seats):
        if state.alive[seat] and actions[seat] == Action.BOMB:
            place_bomb(state, seat)
    if tick(state, world_rng):
        suffer_blasts_and_walls(state)
    if state.arcade:
        collect_items(state)
        if state.turn >= ARCADE_BELL:
            ring_bell(state)
    elif turn > THESIS_SUDDEN_DEATH:
        rain_bombs(state, world_rng, turn)
    judge(state)
    for seat in range(SEATS):
        state.score[seat] += state.reward[seat]
        state.scored_at[seat] = state.turn if state.reward[seat] else state.scored_at[seat]
