"""What a bot has learned, worked out for drawing on the board. These know no learner, only `InspectablePlayer`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from game.core.batch import GameBatch
from game.core.evaluation import play_out
from game.core.kernel import Array
from game.core.players import InspectablePlayer, Player, Script
from game.core.rng import RNG, game_seeds
from game.core.settings import Settings
from game.core.view import WON, View
from game.session.replay import Replay
from game.session.rerunning import ReplayCursor
from game.ui.toolkit.jobs import give_way

OVERLAYS = ("arrows", "value", "attention", "visits", "deaths")
HABIT_GAMES = 200
HABIT_TILES = 60_000  # fewer games are played where their boards would have more tiles than this
JUDGED_AT_ONCE = 32  # turns of a replay
HABIT_TURNS = 1500  # a game on a large board is followed this far


def caption(overlay: str, settings: Settings) -> str:
    return {
        "arrows": "Each arrow is an action: the brighter and longer it is, the more the bot wants it.",
        "value": f"Brighter tiles are where the bot expects more from {settings.engine.what_if}.",
        "attention": "Brighter tiles hold the inputs whose removal would change this decision most.",
        "visits": "Brighter tiles are where the bot spent more of its time, over many games.",
        "deaths": "Brighter tiles are where more of many games ended in the bot's death.",
    }[overlay]


def _blank(state: Array) -> Array:
    return np.full((int(state["height"]), int(state["width"])), np.nan)


def tile_values(settings: Settings, inspectable: InspectablePlayer, state: Array, seat: int) -> Array:
    """By y and x, the return that the bot expects in the game's what-if for that tile; NaN where there is none."""
    states, x, y = settings.engine.what_ifs(state, seat)
    values = _blank(state)
    rows = np.arange(len(states))
    if len(states):
        view = View(states, np.zeros((len(states), settings.per_board), RNG), rows, np.full(len(rows), seat))
        values[y, x] = inspectable.forward(inspectable.encoding.observe(view).inputs)[1]
    return values


def input_weights(inspectable: InspectablePlayer, observation: Array) -> Array:
    """For each input, how far the favourite action's lead over the mean of all would move if that input were 0."""
    nonzero = np.flatnonzero(observation)
    probes = np.tile(observation, (len(nonzero) + 1, 1))
    probes[np.arange(1, len(probes)), nonzero] = 0
    scores, _ = inspectable.forward(probes)
    leads = scores[:, scores[0].argmax()] - scores.mean(axis=1)
    weights = np.zeros(len(observation))
    weights[nonzero] = np.abs(leads[1:] - leads[0])
    return weights


def on_tiles(inspectable: InspectablePlayer, weights: Array, state: Array, seat: int) -> Array:
    """The weights of all the maps' inputs, summed on the tiles that they describe."""
    encoding = inspectable.encoding
    total = _blank(state)
    x, y = encoding.tiles(state, seat)
    maps = [
        part for part, channel in zip(encoding.split(weights), encoding.channels, strict=True) if not channel.columns
    ]
    shown = (x >= 0) & (y >= 0) & (x < total.shape[1]) & (y < total.shape[0])
    total[y[shown], x[shown]] = np.sum(maps, axis=0)[shown]
    return total


@dataclass(frozen=True)
class Habits:
    visits: Array  # by y and x, the share of all turns
    deaths: Array  # the share of all games


def habits(
    settings: Settings, player: Player, games: int = HABIT_GAMES, wanted: Callable[[], bool] = lambda: True
) -> Habits:
    """From seat 0 against scripted rivals. Gives up early once it is no longer `wanted`."""
    visits = np.zeros(_blank(GameBatch.seeded(settings, [0]).states[0]).shape)
    games = min(games, HABIT_TILES // visits.size)
    batch = GameBatch.seeded(settings, game_seeds("habits", 0, games))
    deaths = visits.copy()
    for turn, playing in enumerate(play_out(batch, player, [Script(settings, "scripted")]), 1):
        give_way()
        np.add.at(visits, (batch.y[playing, 0], batch.x[playing, 0]), 1)
        if turn == HABIT_TURNS or not wanted():
            break
    died = (batch.endings[:, 0] > WON) & (batch.endings[:, 0] != batch.engine.truncation)
    np.add.at(deaths, (batch.y[died, 0], batch.x[died, 0]), 1)
    return Habits(visits / visits.sum(), deaths / games)


def regrets(
    replay: Replay, player: int, inspectable: InspectablePlayer, wanted: Callable[[], bool] = lambda: True
) -> Array:
    """For each turn, how much less the bot values the move that was made than its own favourite."""
    cursor = ReplayCursor(replay)
    found = np.zeros(len(replay.actions))
    board, seat = cursor.match.place(player)

    def state_at(turn: int) -> Array:
        give_way()
        return cursor.seek(turn).batch.states[board : board + 1].copy()

    for first in range(0, cursor.turns, JUDGED_AT_ONCE):
        turns = range(first, min(first + JUDGED_AT_ONCE, cursor.turns))
        states = np.concatenate([state_at(turn) for turn in turns])
        rows = np.flatnonzero(states["ending"].reshape(len(states), -1)[:, seat] == 0)
        if not len(rows) or not wanted():
            break
        player_rngs = np.zeros((len(states), cursor.match.batch.seats), RNG)
        values = inspectable.inspect(View(states, player_rngs, rows, np.full(len(rows), seat))).values
        made = values[np.arange(len(rows)), replay.actions[first + rows, player]]
        found[first + rows] = np.nanmax(values, axis=1) - np.where(np.isnan(made), np.nanmin(values, axis=1), made)
    return found


def worst_moments(regret: Array, count: int = 5) -> Sequence[int]:
    """The turns with the most regret, the earlier of equals first, in order of time."""
    return sorted(int(turn) for turn in np.argsort(-regret, kind="stable")[:count] if regret[turn] > 0)
