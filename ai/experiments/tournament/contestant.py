"""A bot file in a contest. Nothing that it does stops the games."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from ai.agents.external import MAX_FAULTS, ExternalBot
from ai.agents.hosting.instances import Slot
from ai.agents.hosting.messages import Message
from ai.agents.hosting.process import BotFailed
from ai.experiments.tournament.entries import printable
from game.core.kernel import Array
from game.core.settings import Settings
from game.core.view import View
from game.options.errors import UserError, explain

MOST_SLOW_TURNS = 10  # in one game, or an endless loop would hold everyone up


def reason_for(error: Exception) -> str:
    return printable(error.reason if isinstance(error, BotFailed) else explain(error).rstrip("."))


@dataclass
class Conduct:
    """Of one seat in one game."""

    missed_turns: int = 0
    slow_turns: int = 0
    faults: Counter[str] = field(default_factory=Counter)  # missed turns by their reason, for the first few reasons
    why_out: str = ""  # once it sits out the rest of the game

    def miss_turn(self, fault: str) -> None:
        self.missed_turns += 1
        if fault in self.faults or len(self.faults) < MAX_FAULTS or self.why_out:
            self.faults[fault] += 1

    def sit_out(self, reason: str) -> None:
        self.why_out = self.why_out or f"{reason}, so it sat out the rest of the game"


class Contestant:
    """It sits out the rest of a game when it dies, fails to load, or is too slow too often."""

    def __init__(self, path: Path, settings: Settings) -> None:
        self.path = path
        self.settings = settings
        self.bot: ExternalBot | None = None
        self.slowest_turn = 0.0  # in seconds of processor time, apart from its first
        self.conduct: dict[Slot, Conduct] = defaultdict(Conduct)

    def load(self) -> ExternalBot:
        self.bot = self.bot or ExternalBot(self.path, self.settings, in_contest=True)
        return self.bot

    def close(self) -> None:
        if self.bot:
            self.bot.close()

    def start_batch(self) -> None:
        self.conduct.clear()
        if self.bot:
            self.bot.leave_games()

    def _note(self, reply: Message, conduct: Conduct) -> None:
        self.slowest_turn = max(self.slowest_turn, reply.get("cpu_used", 0))
        if "fault" in reply:
            conduct.miss_turn(printable(reply["fault"]))
            conduct.slow_turns += "too_slow" in reply
        if conduct.slow_turns >= MOST_SLOW_TURNS:
            conduct.sit_out(f"too slow {MOST_SLOW_TURNS} times")

    def _replies(self, view: View, conducts: list[Conduct]) -> dict[int, Message]:
        """By row, for those that are not sitting out."""
        rows = [row for row, conduct in enumerate(conducts) if not conduct.why_out]
        try:
            return dict(zip(rows, self.load().ask(view, rows), strict=True)) if rows else {}
        except UserError as error:
            for conduct in conducts:
                conduct.sit_out(reason_for(error))
            return {}

    def act(self, view: View) -> Array:
        conducts = [self.conduct[slot] for slot in zip(view.games.tolist(), view.seats.tolist(), strict=True)]
        replies = self._replies(view, conducts)
        actions = np.array(self.settings.engine.default_action(view))
        for row, conduct in enumerate(conducts):
            if row in replies:
                self._note(replies[row], conduct)
                actions[row] = replies[row].get("action", actions[row])
            else:
                conduct.miss_turn(conduct.why_out)
        return actions
