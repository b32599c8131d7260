"""Users' own bots in a live game. They think between turns, on another thread."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait

from game.core.players import ExternalPlayer, Player
from game.session.match import Match

Orders = dict[int, int]  # an action, by player
InBackground = Callable[[Callable[[], Orders]], Future[Orders]]


class ExternalTurns:
    def __init__(self, players: Sequence[Player | None], in_background: InBackground) -> None:
        self._bots = {index: player for index, player in enumerate(players) if isinstance(player, ExternalPlayer)}
        self._in_background = in_background
        self._answers: Future[Orders] | None = None

    def ask(self, match: Match) -> None:
        if not self._bots:
            return
        earlier = self._answers

        def think() -> Orders:
            if earlier:
                wait([earlier])  # a bot answers one question at a time
            if match.over:
                return {}
            return {
                player: int(bot.act(match.view(player))[0])
                for player, bot in self._bots.items()
                if match.playing(player)
            }

        self._answers = self._in_background(think)

    @property
    def thinking(self) -> bool:
        return self._answers is not None and not self._answers.done()

    def orders(self) -> Orders:
        return self._answers.result() if self._answers else {}

    def complaint(self) -> str:
        return " ".join(bot.complaint for bot in self._bots.values() if bot.complaint)
