"""What `Habits` mean in Bomberman. They read the look-ahead's table, and where the player has just been."""

import numpy as np

from game.bomberman.encodings.rich import MAP_VALUES, STATUS_START
from game.bomberman.lookahead.action_features import DIG, FEATURES, HEAT, ITEM, RIVAL, ROOM, TRAPS
from game.bomberman.state import ACTIONS, BOMB, COLUMNS, DX, DY, TRAIL, WAIT
from game.core.encoding import Observation
from game.core.habits import Habits
from game.core.kernel import Array
from game.core.view import View

SHORT_STOP = 2  # turns: going back after no longer a stop than this still undoes a step
LONGEST_STAND = 14  # turns
PAUSE_CYCLE = 16  # turns from the start of one pause to the next
DECISIVE = 30.0  # logits that outweigh any preference of the network's
STEP_OFFSETS = DY * COLUMNS + DX  # by action, as the trail numbers cells


def look_ahead_table(rich: Observation) -> Array:
    """By row, output and feature. Waiting and bombing are the same output from every corner."""
    return rich.inputs[:, MAP_VALUES:STATUS_START].reshape(-1, ACTIONS, len(FEATURES))


def footwork(view: View) -> tuple[Array, Array]:
    """For each row, the turns for which it has stood still, and by action whether that would undo its last step.

    Going back from a bomb that it has just laid undoes nothing.
    """
    states, games, seats = view.states, view.games, view.seats
    x, y = states["x"][games, seats].astype(int), states["y"][games, seats].astype(int)
    here = y * COLUMNS + x
    turn = states["turn"][games]
    latest_first = (turn[:, None] - 1 - np.arange(TRAIL)) % TRAIL
    trail = states["trail"][games[:, None], latest_first, seats[:, None]]
    elsewhere = trail != here[:, None]
    still = np.where(elsewhere.any(axis=1), elsewhere.argmax(axis=1), np.minimum(turn, TRAIL))
    came_from = trail[np.arange(len(games)), elsewhere.argmax(axis=1)]
    could_undo = elsewhere.any(axis=1) & (still <= SHORT_STOP) & (states["fuse"][games, y, x] == 0)
    return still, could_undo[:, None] & (here[:, None] + STEP_OFFSETS == came_from[:, None])


def _is_pausing(view: View, share: float) -> Array:
    """Each seat's pauses have a phase of their own."""
    phase = (view.player_rngs["key"][view.games, view.seats] % PAUSE_CYCLE).astype(int)
    return (view.states["turn"][view.games] + phase) % PAUSE_CYCLE < share * PAUSE_CYCLE


def _care(table: Array) -> Array:
    traps = table[:, BOMB, TRAPS] > table[:, WAIT, TRAPS]
    is_pointless = table[:, WAIT, DIG] == 0
    is_rash = table[:, WAIT, HEAT] > 0  # it should be getting away from another
    care = np.minimum(table[:, :, ROOM], 1)
    care[:, BOMB] += np.where(traps, 1, -0.6 * is_pointless - 0.6 * is_rash)
    return care


def leanings(view: View, rich: Observation, habits: Habits) -> Array:
    """What to add to each output's logit."""
    table = look_ahead_table(rich)
    still, undoes = footwork(view)
    is_calm = table[:, WAIT, HEAT] == 0
    added = habits.chase * table[:, :, RIVAL] + habits.greed * (table[:, :, ITEM] + table[:, :, DIG] / 2)
    added[:, BOMB] = added[:, :BOMB].max(axis=1)  # so that they choose a way to go, and leave bombing to the network
    added *= is_calm[:, None]
    added += habits.care * _care(table)
    added -= habits.commitment * np.take_along_axis(undoes, rich.action_map, axis=1)
    is_restless = (still >= LONGEST_STAND) & (habits.commitment > 0)
    added[:, WAIT] += DECISIVE * (is_calm & _is_pausing(view, habits.pauses) & ~is_restless)
    added[:, WAIT] -= DECISIVE * (is_calm & is_restless)
    return added
