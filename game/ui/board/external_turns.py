"""Users' own bots in a game on screen. They think between turns, off the drawing thread."""

from collections.abc import Sequence
from concurrent.futures import Future, wait

from game.core.players import ExternalPlayer, Player
from game.session.match import Match
from game.ui.toolkit.jobs import in_background


class ExternalTurns:
    def __init__(self, players: Sequence[Player | None]) -> None:
        self._bots = {index: player for index, player in enumerate(players) if isinstance(player, ExternalPlayer)}
        self._answers: Future[dict[int, int]] | None = None

    def ask(self, match: Match) -> None:
        earlier = [self._answers] if self._answers else []

        def think() -> dict[int, int]:
            wait(earlier)  # a bot answers one question at a time
            asked = (player for player in self._bots if match.playing(player) and not match.over)
            return {player: int(self._bots[player].act(match.view(player))[0]) for player in asked}

        self._answers = in_background(think) if self._bots else None

    @property
    def thinking(self) -> bool:
        return self._answers is not None and not self._answers.done()

    def orders(self) -> dict[int, int]:
        return self._answers.result() if self._answers else {}

    def complaint(self) -> str:
        return " ".join(bot.complaint for bot in self._bots.values() if bot.complaint)
