"""One turn of Bomberman, under any rule set. docs/bomberman.md gives the rules in words."""

from game.bomberman.bombs import add_bomb, is_floor, report, tick
from game.bomberman.rivals import is_rival
from game.bomberman.state import COLUMNS, DX, DY, EVENTS, SEATS, TRAIL, Action, Ending, Event, Item, State, Tile
from game.core.events import weighted_sum
from game.core.kernel import Array, inner_kernel
from game.core.rng import Rng, uniform


@inner_kernel
def is_move(action: int) -> bool:
    return Action.WAIT < action < Action.BOMB


@inner_kernel
def ahead_of(state: State, seat: int, action: int) -> tuple[int, int]:
    """The cell that a move heads for."""
    return state.x[seat] + DX[action], state.y[seat] + DY[action]


@inner_kernel
def can_enter(state: State, x: int, y: int) -> bool:
    return is_floor(state, x, y) and not (state.rules.solid_bombs and state.fuse[y, x] > 0)


@inner_kernel
def can_kick(state: State, seat: int, x: int, y: int) -> bool:
    return bool(state.kick[seat] and is_floor(state, x, y) and state.fuse[y, x] > 0)


@inner_kernel
def bombs_in_hand(state: State, seat: int) -> int:
    if not state.rules.bombs:
        return 1  # there is always another
    held = state.stock[seat]
    for bomb in range(state.bombs):
        held -= state.owners[state.bomb_y[bomb], state.bomb_x[bomb]] >> seat & 1
    return held


@inner_kernel
def move_players(state: State, actions: Array) -> None:
    """Moves are judged by the board as it stood, so a bomb placed this turn blocks nobody."""
    kickers = 0
    for seat in range(state.seats):
        if state.alive[seat] and is_move(actions[seat]):
            x, y = ahead_of(state, seat, actions[seat])
            if can_enter(state, x, y):
                state.x[seat], state.y[seat] = x, y
            elif can_kick(state, seat, x, y):
                kickers |= 1 << seat
            else:
                report(state, 1 << seat, Event.BLOCKED)
    if kickers:
        kick_bombs(state, actions, kickers)


@inner_kernel
def kick_bombs(state: State, actions: Array, kickers: int) -> None:
    """A bomb kicked two ways at once stays where it is."""
    for seat in range(state.seats):
        if kickers >> seat & 1:
            x, y = ahead_of(state, seat, actions[seat])
            state.slide[y, x] = state.kick_move[seat] = actions[seat]
            state.kick_x[seat], state.kick_y[seat] = x, y
            state.kicked_at[seat] = state.turn
            for other in range(state.seats):
                kicks_another_way = kickers >> other & 1 and actions[other] != actions[seat]
                if kicks_another_way and ahead_of(state, other, actions[other]) == (x, y):
                    state.slide[y, x] = Action.WAIT


@inner_kernel
def place_bomb(state: State, seat: int) -> None:
    """Players who bomb one cell together share the bomb, or else the lowest seat has it."""
    if bombs_in_hand(state, seat) <= 0:
        return
    x, y = state.x[seat], state.y[seat]
    fresh = state.rules.fuse + 1  # this turn's tick is still to come
    if state.fuse[y, x] == 0:
        add_bomb(state, x, y, 1 << seat, state.reach[seat], fresh)
    elif state.rules.simultaneous and state.fuse[y, x] == fresh:
        state.owners[y, x] |= 1 << seat
        state.blast[y, x] = max(state.blast[y, x], state.reach[seat])


@inner_kernel
def die(state: State, seat: int, ending: Ending) -> None:
    state.alive[seat] = False
    state.ending[seat] = ending
    report(state, 1 << seat, Event.DEATH)


@inner_kernel
def burn(state: State, seat: int) -> None:
    killers = state.lit_by[state.y[seat], state.x[seat]]
    state.killers[seat] = killers
    report(state, killers, Event.KILL)
    if killers >> seat & 1:
        die(state, seat, Ending.OWN_BOMB)
    elif killers:
        die(state, seat, Ending.OTHERS_BOMB)
    else:
        die(state, seat, Ending.SUDDEN_DEATH)


@inner_kernel
def resolve_deaths(state: State) -> None:
    for seat in range(state.seats):
        x, y = state.x[seat], state.y[seat]
        if state.alive[seat] and state.tile[y, x] == Tile.WALL:
            die(state, seat, Ending.SUDDEN_DEATH)
        elif state.alive[seat] and state.fire[y, x]:
            burn(state, seat)
    if not state.rules.suicide_scores:
        for seat in range(state.seats):
            events = state.events[seat]
            if events[Event.DEATH.value] and state.ending[seat] == Ending.OWN_BOMB:
                events[Event.CRATE.value] = events[Event.KILL.value] = 0


@inner_kernel
def turn_points(state: State, seat: int) -> int:
    return int(weighted_sum(state.events[seat], state.points))


@inner_kernel
def standing(state: State, seat: int) -> int:
    """Points, and between equals, who reached them first."""
    gained = turn_points(state, seat)
    reached = state.turn if gained else state.scored_at[seat]
    return (state.score[seat] + gained) * state.rules.turn_limit - reached


@inner_kernel
def ring_bell(state: State) -> None:
    """The walls take all but the leader. With no single leader they take everyone."""
    losers = 0
    for seat in range(state.seats):
        for other in range(state.seats):
            if is_rival(state, seat, other) and standing(state, other) >= standing(state, seat):
                losers |= 1 << seat
    for seat in range(state.seats):
        if state.alive[seat] and losers >> seat & 1:
            die(state, seat, Ending.SUDDEN_DEATH)


@inner_kernel
def collect_items(state: State) -> None:
    """Players who reach a power-up together all get it."""
    for seat in range(state.seats):
        item = state.item[state.y[seat], state.x[seat]]
        if state.alive[seat] and item:
            report(state, 1 << seat, Event.ITEM)
            state.stock[seat] = min(state.stock[seat] + (item == Item.BOMB), state.rules.most_bombs)
            state.reach[seat] = min(state.reach[seat] + (item == Item.REACH), state.rules.most_reach)
            state.kick[seat] |= item == Item.KICK
    for seat in range(state.seats):
        if state.alive[seat]:
            state.item[state.y[seat], state.x[seat]] = Item.NONE


@inner_kernel
def rain_bombs(state: State, world_rng: Rng, turn: int) -> None:
    """The thesis's sudden death. These bombs belong to nobody and wait one turn longer than a player's."""
    rules = state.rules
    chance = (turn - rules.sudden_death) / (50 * turn)
    for y in range(state.height):
        for x in range(state.width):
            if state.tile[y, x] == Tile.FLOOR and state.fuse[y, x] == 0 and uniform(world_rng) < chance:
                add_bomb(state, x, y, 0, rules.reach, rules.fuse + 1)


@inner_kernel
def check_game_over(state: State) -> None:
    survivors = 0
    for seat in range(SEATS):
        survivors += state.alive[seat]
    state.over = survivors <= 1 or state.turn >= state.rules.turn_limit
    if not state.over:
        return
    for seat in range(state.seats):
        if state.alive[seat] and survivors == 1:
            state.ending[seat] = Ending.WON
            report(state, 1 << seat, Event.WIN)
        elif state.alive[seat]:
            state.ending[seat] = Ending.TIME_UP


@inner_kernel
def begin_turn(state: State) -> None:
    events = state.events.flat
    for index in range(SEATS * EVENTS):
        events[index] = 0
    for seat in range(SEATS):
        state.events[seat, Event.TURN.value] = state.alive[seat]
        state.trail[state.turn % TRAIL, seat] = state.y[seat] * COLUMNS + state.x[seat]


@inner_kernel
def score_events(state: State) -> None:
    for seat in range(SEATS):
        state.reward[seat] = weighted_sum(state.events[seat], state.reward_weights)
        gained = turn_points(state, seat)
        if gained:
            state.score[seat] += gained
            state.scored_at[seat] = state.turn


@inner_kernel
def step(state: State, world_rng: Rng, actions: Array) -> None:
    rules = state.rules
    turn = state.turn
    begin_turn(state)
    move_players(state, actions)
    for seat in range(state.seats):
        if state.alive[seat] and actions[seat] == Action.BOMB:
            place_bomb(state, seat)
    if tick(state, world_rng):
        resolve_deaths(state)
    if rules.drop_chance:
        collect_items(state)
    if rules.bell and state.turn >= rules.bell:
        ring_bell(state)
    if rules.rain and turn > rules.sudden_death:
        rain_bombs(state, world_rng, turn)
    check_game_over(state)
    score_events(state)
