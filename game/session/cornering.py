"""Steering for a player who walks, which forgives a direction that is pressed early."""

from game.session.match import Match
from game.session.steering import MOST_QUEUED, Steering

# Seconds. It is under one arcade turn, so a held key never misses the second step, and longer than most taps.
REPEAT_AFTER = 0.125
RUN_ON_HELD = 3  # tiles to an opening, while the key that the player runs with is still down
RUN_ON_RELEASED = 1


class Cornering(Steering):
    """A blocked direction waits for the next opening while the player runs on. A press that can do nothing is dropped.

    It chooses only among the game's own actions, so the rules and replays know nothing of it.
    """

    def __init__(self, match: Match, player: int) -> None:
        super().__init__(match.settings, REPEAT_AFTER)
        self.match = match
        self.player = player
        self._running: int | None = None  # the move of the last turn
        self._walkable: dict[tuple[int, ...], bool] = {}  # for this turn, by route

    def press(self, control: str, now: float) -> None:
        """A bomb goes ahead of a direction that is still down, so it lands where the player is. It follows a tap."""
        if control != "bomb" or len(self.queued) >= MOST_QUEUED:
            super().press(control, now)
            return
        place = len(self.queued)
        if self.queued and self.queued[-1] in self.held:
            place -= 1
        self.queued.insert(place, self.settings.actions.index(control))

    def order(self, heading: int, now: float) -> int | None:
        while self.queued:
            if (action := self._action_for(self.queued[0], heading)) is not None:
                return action
            self.queued.popleft()
        for held in self._repeating(now):
            if (action := self._action_for(held, heading)) is not None:
                return action
        return None

    def used(self, order: int | None) -> None:
        super().used(order)
        self._running = order if order in self._moves else None
        self._walkable.clear()

    def release_all(self) -> None:
        super().release_all()
        self._running = None

    def _can_walk(self, *route: int) -> bool:
        if route not in self._walkable:
            self._walkable[route] = self.match.can_walk(self.player, route)
        return self._walkable[route]

    def _action_for(self, wanted: int, standing: int) -> int | None:
        if wanted in self._moves:
            return wanted if self._can_walk(wanted) else self._run_up(wanted)
        if wanted == standing or self.match.would_matter(self.player, wanted):
            return wanted
        return None

    def _run_up(self, turn: int) -> int | None:
        """The move that leads to where `turn` is open, if that is near and the player is going that way."""
        runs = [(held, RUN_ON_HELD) for held in reversed(self.held)]
        if self._running is not None:
            runs.append((self._running, RUN_ON_RELEASED))
        across = self._moves[2:] if turn in self._moves[:2] else self._moves[:2]
        for run, furthest in runs:
            if run in across and any(self._can_walk(*[run] * tiles, turn) for tiles in range(1, furthest + 1)):
                return run
        return None
