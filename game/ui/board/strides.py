"""Draws people ahead of the turn, so that their keys show at once and the tile that they appear on is their own.

A bot glides to its tile after the turn that took it there. A person instead sets off as soon as they have an order, and
reaches the edge of their tile as the turn is played. If the order is withdrawn, they step back.
"""

import math

from game.session.turn_loop import TurnLoop
from game.ui.toolkit.focus import DIRECTIONS
from game.ui.toolkit.scene import Pose

LEAD = 0.4  # tiles; short of the edge by about one frame's travel
INSIDE = 0.48  # tiles from the middle of a tile, within which a person is seen to be on it
SLOWEST = 0.5  # times the game's pace
FASTEST = 2.0


def _towards(value: float, goal: float, most: float) -> float:
    return goal if abs(goal - value) <= most else value + math.copysign(most, goal - value)


def _walked(pose: Pose, goal: Pose, distance: float) -> Pose:
    """Along the corridors: onto the goal's row or column first, and then along it."""
    facing = goal.facing if any(goal.facing) else pose.facing
    if goal.facing[0]:
        y = _towards(pose.y, goal.y, distance)
        x = _towards(pose.x, goal.x, distance - abs(y - pose.y))
    else:
        x = _towards(pose.x, goal.x, distance)
        y = _towards(pose.y, goal.y, distance - abs(x - pose.x))
    return Pose(x, y, facing)


class Strides:
    def __init__(self, loop: TurnLoop) -> None:
        self.loop = loop
        self.poses: dict[int, Pose] = {}  # by player
        if loop.session.spec.corners:
            self.poses = {player: Pose(*loop.match.position(player), (0, 0)) for player in loop.steering}

    def _goal(self, player: int) -> Pose:
        """Where the person should be when the next turn is played."""
        match = self.loop.match
        x, y = match.position(player)
        order = self.loop.coming_order(player)
        if order is None:
            return Pose(x, y, (0, 0))
        dx, dy = DIRECTIONS.get(match.settings.actions[order], (0, 0))
        return Pose(x + LEAD * dx, y + LEAD * dy, (dx, dy))

    def update(self, seconds: float) -> None:
        pace = self.loop.pace
        for player, pose in self.poses.items():
            goal = self._goal(player)
            speed = pace
            if any(goal.facing):
                to_go = abs(goal.x - pose.x) + abs(goal.y - pose.y)
                on_time = to_go / max(self.loop.seconds_to_turn + seconds, 1e-6)
                speed = max(on_time, SLOWEST * pace)
            x, y = self.loop.match.position(player)
            off_own_tile = abs(pose.x - x) + abs(pose.y - y) - INSIDE
            distance = min(max(speed * seconds, off_own_tile), FASTEST * pace * seconds)
            self.poses[player] = _walked(pose, goal, distance)
