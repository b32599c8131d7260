"""The people at the controls in a game: their keys, gamepads and mouse, as an order for each turn."""

import functools

import pygame

from game.session.match import Match
from game.session.session import SessionSpec
from game.session.steering import Steering
from game.ui.board.stage import Stage
from game.ui.input.controls import control_of
from game.ui.input.preferences import Preferences
from game.ui.toolkit.box import Point
from game.ui.toolkit.grid import Grid

_CLICKS = {pygame.BUTTON_RIGHT: "bomb", pygame.BUTTON_MIDDLE: "wait"}


def _heading(match: Match, player: int) -> int:
    return int(match.batch.engine.default_action(match.view(player))[0])


def _moves(match: Match, place: tuple[int, int], action: int) -> bool:
    """Whether the action would take this seat to another tile."""
    now, then = match.batch, match.batch.copy()
    then.actions[place] = action
    then.step(then.all_games)
    return bool(then.x[place] != now.x[place] or then.y[place] != now.y[place])


class Controllers:
    """The mouse belongs to the first person."""

    def __init__(self, spec: SessionSpec, preferences: Preferences, turn_by_turn: bool) -> None:
        self.preferences, self.people = preferences, spec.people
        self.steering = [Steering(spec.settings, 0.35 if turn_by_turn else 0.17) for _ in spec.people]
        self.dragging = False

    def take(self, event: pygame.Event, stage: Stage, pointer: Point) -> bool:
        """Returns whether the event was someone's control."""
        if found := control_of(event, self.preferences, len(self.people)):
            person, control, down = found
            if not down:
                self.steering[person].release(control)
            elif not event.repeated:
                self.steering[person].press(control, stage.now)
            return True
        if event.type == pygame.MOUSEBUTTONUP and event.button == pygame.BUTTON_LEFT and self.dragging:
            self.dragging = False
            self.steering[0].lead(None, stage.now)
        if event.type != pygame.MOUSEBUTTONDOWN or not self._grid(stage).box.inset(-20).has(pointer):
            return False
        if event.button == pygame.BUTTON_LEFT:
            self.dragging = True
            self.follow(stage, pointer)
        elif event.button in _CLICKS:
            self.steering[0].press(_CLICKS[event.button], stage.now)
            self.steering[0].release(_CLICKS[event.button])
        return True

    def _grid(self, stage: Stage) -> Grid:
        return stage.grids[stage.match.place(self.people[0])[0]]

    def follow(self, stage: Stage, pointer: Point) -> None:
        """While the button is down, the first person makes for the tile under the pointer."""
        if self.dragging:
            match, player, steering = stage.match, self.people[0], self.steering[0]
            (x, y), place = self._grid(stage).tile_at(pointer), match.place(player)
            offset = x - int(match.batch.x[place]), y - int(match.batch.y[place])
            is_open = functools.partial(_moves, match, place)
            steering.lead(steering.way_to(offset, _heading(match, player), is_open), stage.now)

    def orders(self, stage: Stage) -> dict[int, int | None]:
        """For each person who is still playing; None where they have given none."""
        return {
            player: steering.order(_heading(stage.match, player), stage.now)
            for player, steering in zip(self.people, self.steering, strict=True)
            if stage.match.playing(player)
        }

    def used(self) -> None:
        for steering in self.steering:
            steering.used()

    def keep_last_press(self) -> None:
        for steering in self.steering:
            while len(steering.queued) > 1:
                steering.used()

    def let_go(self) -> None:
        self.dragging = False
        for steering in self.steering:
            steering.let_go()
