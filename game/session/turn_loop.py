"""Plays a session in real time: the countdown, the pace, the wait for orders, and the end of each game."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from game.core.kernel import Array
from game.session.cornering import Cornering
from game.session.external_turns import ExternalTurns, InBackground
from game.session.match import Match
from game.session.pace import TURN_BY_TURN
from game.session.session import Session
from game.session.steering import Steering

COUNT_SECONDS = 0.6  # for each number of the countdown
RESULT_DELAY = 0.9  # seconds from the last turn to the result
HURRY = 3  # times the pace, once no person is left playing
SKIPPED_TURNS = 8  # for each update, while skipping to the end
MOST_LATENESS = 0.5  # of a turn, that the next one makes up for
REPEAT_AFTER = 0.17  # seconds for which a key is held before it repeats
REPEAT_AFTER_TURN_BY_TURN = 0.35


@dataclass(frozen=True)
class Hooks:
    """How the loop reaches whatever shows and saves the game."""

    play_turn: Callable[[Array], object]  # must play these actions on the session's match
    counted_down: Callable[[int], object]  # to this number; 0 starts the game
    game_ended: Callable[[], object]  # for a person, or for everyone
    bot_complained: Callable[[str], object]


class TurnLoop:
    def __init__(self, session: Session, hooks: Hooks, in_background: InBackground) -> None:
        self.session = session
        self.hooks = hooks
        self.turn_by_turn = session.spec.pace == TURN_BY_TURN
        self.external_turns = ExternalTurns(session.players, in_background)
        self._start()

    def _steering_for(self, player: int) -> Steering:
        if self.session.spec.corners:
            return Cornering(self.match, player)
        return Steering(self.match.settings, REPEAT_AFTER_TURN_BY_TURN if self.turn_by_turn else REPEAT_AFTER)

    def _start(self) -> None:
        self.steering = {player: self._steering_for(player) for player in self.session.spec.people}
        self.ended_at: dict[int, int] = {}  # the turn, for each person whose game is over
        self.now = 0.0  # seconds
        self.progress = 1.0  # from the last turn towards the next, which is due at 1
        self.countdown = 0.0 if self.turn_by_turn else 3 * COUNT_SECONDS
        self.skipping = False
        self._since_end = 0.0
        self.external_turns.ask(self.match)

    def next_game(self, afresh: bool = False) -> None:
        self.session.next_game(afresh)
        self._start()

    @property
    def match(self) -> Match:
        return self.session.match

    @property
    def people_playing(self) -> list[int]:
        return [player for player in self.steering if self.match.playing(player)]

    @property
    def waits_for_people(self) -> bool:
        """A player who cannot stand still may start in front of a wall, so the first turn waits for a direction."""
        needs_direction = self.match.settings.steers and self.match.turn == 0
        return bool(self.people_playing) and (self.turn_by_turn or needs_direction)

    @property
    def count(self) -> int:
        """The number that the countdown shows."""
        return max(math.ceil(self.countdown / COUNT_SECONDS), 0)

    @property
    def pace(self) -> float:
        """Turns a second, when not hurrying."""
        return self.session.spec.turns_a_second

    @property
    def seconds_to_turn(self) -> float:
        return max(1 - self.progress, 0) / self.pace

    @property
    def is_settled(self) -> bool:
        """Nobody on a ladder has to watch the bots play out a match that they have lost."""
        is_lost = self.session.spec.rung and self.match.settings.has_opponents and not self.people_playing
        return bool(is_lost) or self.match.over

    @property
    def result_is_due(self) -> bool:
        return self._since_end >= RESULT_DELAY

    def missing_orders(self) -> list[int]:
        """The people that the next turn is waiting for."""
        if not self.waits_for_people:
            return []
        orders = self._people_orders()
        return [player for player in self.people_playing if player not in orders]

    def coming_order(self, player: int) -> int | None:
        """What the person will do in the next turn, if their keys stay as they are."""
        if self.countdown > 0 or self.match.over or not self.match.playing(player):
            return None
        return self.steering[player].order(self.match.default_action(player), self.now + self.seconds_to_turn)

    def release_controls(self) -> None:
        for steering in self.steering.values():
            steering.release_all()

    def resume(self) -> None:
        """After a pause."""
        if not self.turn_by_turn:
            self.countdown = max(self.countdown, 2 * COUNT_SECONDS)

    def skip_to_end(self) -> None:
        self.skipping = True

    def update(self, seconds: float) -> None:
        self._pass_time(seconds)
        if self.countdown > 0:
            self._count_down(seconds)
        elif self.is_settled:
            self._since_end += seconds
        elif self.skipping:
            for _ in range(SKIPPED_TURNS):
                self._try_turn()
        elif self.progress >= 1:
            self._try_turn()

    def _pass_time(self, seconds: float) -> None:
        turns = seconds * self.pace
        if self.steering and not self.people_playing and not self.is_settled:
            turns *= HURRY
        self.now += seconds
        self.progress = min(self.progress, 1) + turns

    def _count_down(self, seconds: float) -> None:
        before = self.count
        self.countdown -= seconds
        if self.count < before:
            self.hooks.counted_down(self.count)
        for steering in self.steering.values():
            steering.keep_last_press()

    def _people_orders(self) -> dict[int, int]:
        orders = {}
        for player in self.people_playing:
            order = self.steering[player].order(self.match.default_action(player), self.now)
            if order is not None:
                orders[player] = order
        return orders

    def _try_turn(self) -> None:
        match = self.match
        if match.over or self.external_turns.thinking or self.missing_orders():
            return
        playing_before = self.people_playing
        orders = self._people_orders() | self.external_turns.orders()
        self.hooks.play_turn(match.choices(self.session.players, orders))
        self.progress = min(max(self.progress - 1, 0), MOST_LATENESS)  # kept, so that the pace is exact
        for player, steering in self.steering.items():
            steering.used(orders.get(player))
        for player in playing_before:
            if not match.playing(player):
                self.ended_at[player] = match.turn
        if match.over:
            self.session.count_win()
        if match.over or playing_before != self.people_playing:
            self.hooks.game_ended()
        if complaint := self.external_turns.complaint():
            self.hooks.bot_complained(complaint)
        self.external_turns.ask(match)
