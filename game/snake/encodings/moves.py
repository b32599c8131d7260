"""What a search finds beyond each move, as the rich encodings show it."""

from game.core.kernel import Array, inner_kernel
from game.snake.encodings.heading import OUTPUTS, nearness
from game.snake.lookahead.pathfinding import FAR, Survey, free_tiles, look_beyond
from game.snake.rules import kills
from game.snake.state import DX, DY, TURNS, State

FEATURES = ("free", "tail", "slack", "room", "fits", "apple", "golden", "nearest")
FREE, TAIL, SLACK, ROOM, FITS, APPLE, GOLDEN, NEAREST = range(len(FEATURES))
_MOVES = len(OUTPUTS)


@inner_kernel
def nearness_if_found(steps: int) -> float:
    return 0.0 if steps == FAR else nearness(steps)


@inner_kernel
def draw_features(state: State, seat: int, survey: Survey, features: Array) -> None:
    for output in range(_MOVES):
        action = TURNS[state.heading[seat], output]
        if kills(state, state.x[seat] + DX[action], state.y[seat] + DY[action]):
            continue
        look_beyond(survey, state, seat, action)
        features[output, FREE] = 1
        features[output, TAIL] = survey.tail < FAR
        features[output, SLACK] = 1 - nearness(survey.tail) if survey.tail < FAR else 0
        features[output, ROOM] = min(survey.room / free_tiles(state), 1)
        features[output, FITS] = min(survey.room / state.length[seat], 1)
        features[output, APPLE] = nearness_if_found(survey.apple)
        features[output, GOLDEN] = nearness_if_found(survey.golden)
    # Far food makes the moves' nearness almost equal, so the best is also marked outright.
    best = 0.0
    for output in range(_MOVES):
        best = max(best, features[output, APPLE], features[output, GOLDEN])
    for output in range(_MOVES):
        features[output, NEAREST] = 0 < best <= max(features[output, APPLE], features[output, GOLDEN])


@inner_kernel
def set_outputs(state: State, seat: int, features: Array, action_mask: Array, action_map: Array) -> None:
    cornered = features[0, FREE] + features[1, FREE] + features[2, FREE] == 0
    for output in range(_MOVES):
        action_mask[output] = cornered or features[output, FREE] > 0
        action_map[output] = TURNS[state.heading[seat], output]
