"""Passes people's keys, gamepads and mouse to their steering."""

import functools

import pygame

from game.session.steering import Steering
from game.session.turn_loop import TurnLoop
from game.ui.board.stage import Stage
from game.ui.input.controls import control_of
from game.ui.input.preferences import Preferences
from game.ui.toolkit.box import Point
from game.ui.toolkit.grid import Grid

_CLICKS = {pygame.BUTTON_RIGHT: "bomb", pygame.BUTTON_MIDDLE: "wait"}
_CLICK_MARGIN = 20  # round the board


class Controllers:
    """The mouse belongs to the first person."""

    def __init__(self, loop: TurnLoop, preferences: Preferences) -> None:
        self.loop = loop
        self.preferences = preferences
        self.people = list(loop.steering)
        self.dragging = False

    @property
    def steering(self) -> list[Steering]:
        """By person."""
        return list(self.loop.steering.values())

    def take(self, event: pygame.Event, stage: Stage, pointer: Point) -> bool:
        """Returns whether the event was someone's control."""
        now = self.loop.now
        if found := control_of(event, self.preferences, len(self.people)):
            person, control, down = found
            if not down:
                self.steering[person].release(control)
            elif not event.repeated and not self._is_false_start(self.people[person], control):
                self.steering[person].press(control, now)
            return True
        if event.type == pygame.MOUSEBUTTONUP and event.button == pygame.BUTTON_LEFT and self.dragging:
            self.dragging = False
            self.steering[0].hold_for_mouse(None, now)
        if event.type != pygame.MOUSEBUTTONDOWN or not self._grid(stage).box.inset(-_CLICK_MARGIN).has(pointer):
            return False
        if event.button == pygame.BUTTON_LEFT:
            self.dragging = True
            self.follow(stage, pointer)
        elif event.button in _CLICKS:
            self.steering[0].press(_CLICKS[event.button], now)
            self.steering[0].release(_CLICKS[event.button])
        return True

    def _is_false_start(self, player: int, control: str) -> bool:
        """A snake starts beside a wall, and trying the keys should not lose the game. Baselines never had this."""
        match = self.loop.match
        settings = match.settings
        if match.turn or not settings.steers or match.setup.length.measured or control not in settings.actions:
            return False
        return not match.would_move(player, settings.actions.index(control))

    def _grid(self, stage: Stage) -> Grid:
        board, _ = stage.match.place(self.people[0])
        return stage.grids[board]

    def follow(self, stage: Stage, pointer: Point) -> None:
        """While the button is down, the first person makes for the tile under the pointer."""
        if not self.dragging:
            return
        match = stage.match
        player = self.people[0]
        x, y = match.position(player)
        target_x, target_y = self._grid(stage).tile_at(pointer)
        is_open = functools.partial(match.would_move, player)
        control = self.steering[0].way_to((target_x - x, target_y - y), match.default_action(player), is_open)
        self.steering[0].hold_for_mouse(control, self.loop.now)

    def release_all(self) -> None:
        self.dragging = False
        self.loop.release_controls()
