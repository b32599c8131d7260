"""What each move in a duel is worth if the nearest rival answers it, and the next few, as well as it can.

The moves are tried on a copy of the state, where nobody eats and other rivals lie still.
"""

from game.core.kernel import inner_kernel, shared_kernel
from game.snake.duel.reaction import way_in
from game.snake.duel.rules import is_playing
from game.snake.lookahead.territory import HORIZON, Territory, claim, longest_beside, map_board
from game.snake.rules import harmless, tile_entered
from game.snake.state import ACTIONS, DX, DY, NEVER, State

DEPTH = 3  # steps of both snakes; territory judges what follows
CLOSE = 8  # steps between two heads, beyond which nothing is searched
# Worths, in steps of room
LOST, WON = -2.0 * HORIZON, 2.0 * HORIZON
THREATENED = 12.0


@inner_kernel
def close_rival(state: State, seat: int) -> int:
    """The nearest, or −1 if none is close."""
    nearest, least = -1, CLOSE + 1
    for rival in range(state.seats):
        distance = abs(state.x[rival] - state.x[seat]) + abs(state.y[rival] - state.y[seat])
        if rival != seat and is_playing(state, rival) and distance < least:
            nearest, least = rival, distance
    return nearest


@inner_kernel
def push_head(state: State, seat: int, action: int) -> tuple[int, int]:
    """Returns what was on the tile, for `pull_head`."""
    x, y = tile_entered(state, seat, action)
    covered = state.laid[y, x], state.owner[y, x]
    state.x[seat], state.y[seat] = x, y
    state.laid[y, x] = state.cleared + state.length[seat]
    state.owner[y, x] = seat
    return covered


@inner_kernel
def pull_head(state: State, seat: int, action: int, covered: tuple[int, int]) -> None:
    x, y = state.x[seat], state.y[seat]
    state.laid[y, x], state.owner[y, x] = covered
    state.x[seat], state.y[seat] = x - DX[action], y - DY[action]


@inner_kernel
def pass_time(state: State, steps: int) -> None:
    state.cleared += steps
    state.turn += steps


@shared_kernel
def standing(territory: Territory, state: State, seat: int, enough: float) -> float:
    """The worth of its best move by territory alone. It stops at one that is worth `enough`."""
    best = LOST
    moves = harmless(state, seat)
    map_board(territory, state)
    for action in range(ACTIONS):
        if moves >> action & 1 and best < enough:
            x, y = tile_entered(state, seat, action)
            claim(territory, state, seat, action)
            worth = territory.own_steps - HORIZON + (HORIZON - territory.rival_steps) / 2
            best = max(best, worth - THREATENED * (longest_beside(state, seat, x, y) >= state.length[seat]))
    return best


@shared_kernel
def worth_of(
    territory: Territory, state: State, seat: int, rival: int, action: int, depth: int, low: float, high: float
) -> float:
    """Of a harmless action, with alpha-beta pruning: exact only between `low` and `high`."""
    worst = WON
    answers = harmless(state, rival)
    for answer in range(ACTIONS):
        if not answers >> answer & 1 or worst <= low:
            continue
        if tile_entered(state, seat, action) == tile_entered(state, rival, answer):
            if state.length[seat] <= state.length[rival]:
                worst = LOST
            continue
        pass_time(state, 1)
        under_own = push_head(state, seat, action)
        under_rival = push_head(state, rival, answer)
        enough = min(worst, high)
        if depth == 1:
            best = standing(territory, state, seat, enough)
        else:
            best = LOST + 1  # a later loss leaves the rival a chance to err
            moves = harmless(state, seat)
            for following in range(ACTIONS):
                if moves >> following & 1 and best < enough:
                    worth = worth_of(territory, state, seat, rival, following, depth - 1, max(low, best), enough)
                    best = max(best, worth)
        pull_head(state, rival, answer, under_rival)
        pull_head(state, seat, action, under_own)
        pass_time(state, -1)
        worst = min(worst, best)
    return worst


@inner_kernel
def safe_worth(territory: Territory, state: State, seat: int, rival: int, action: int) -> float:
    """Someone who has not yet seen the rival's last move allows for each that it could have been."""
    if not state.is_guess:
        return worth_of(territory, state, seat, rival, action, DEPTH, LOST, WON)
    guessed = way_in(state, rival, state.x[rival], state.y[rival])
    pull_head(state, rival, guessed, (NEVER, rival))
    worst = WON
    possible = harmless(state, rival)
    for last_move in range(ACTIONS):
        if possible >> last_move & 1:
            covered = push_head(state, rival, last_move)
            worst = min(worst, worth_of(territory, state, seat, rival, action, DEPTH, LOST, worst))
            pull_head(state, rival, last_move, covered)
    push_head(state, rival, guessed)
    return worst
