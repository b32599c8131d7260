"""Plays one fixture's games. Nothing that an entry does stops them."""

import contextlib
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ai.agents.external import ExternalBot
from ai.agents.hosting.process import BotFailed
from ai.agents.registry import load_player
from ai.experiments.tournament.entries import Entry, printable
from ai.experiments.tournament.schedule import Fixture
from ai.experiments.workers import SAVING
from game.core.batch import GameBatch
from game.core.kernel import Array
from game.core.players import Player
from game.core.settings import Settings
from game.core.view import PLAYING, View
from game.options.errors import UserError, explain
from game.session.replay import SUFFIX, Replay, Setup
from game.storage.names import NAME_LIMIT

# Takes the seats that no entrant does. Copies of the entrants would play against, and be counted with, themselves.
FILLER = Entry("scripted", "scripted")
MOST_SLOW_TURNS = 10  # in one game, or an endless loop would hold everyone up

Result = dict[str, Any]  # how one seat's game went, as plain data


@dataclass(frozen=True)
class Job:
    settings: Settings
    fixture: Fixture
    entries: Mapping[int, Entry]  # those in the line-up, by number
    first_game: int  # the number of its first replay
    folder: Path


def reason_for(error: Exception) -> str:
    return printable(error.reason if isinstance(error, BotFailed) else explain(error).rstrip("."))


class Contestant:
    """A bot file that sits out the rest of a game when it dies, fails to load, or is too slow too often."""

    def __init__(self, path: Path, settings: Settings) -> None:
        self.path = path
        self.settings = settings
        self.bot: ExternalBot | None = None
        self.start_game()

    def load(self) -> ExternalBot:
        self.bot = self.bot or ExternalBot(self.path, self.settings, in_contest=True)
        return self.bot

    def close(self) -> None:
        if self.bot:
            self.bot.close()

    def start_game(self) -> None:
        if self.bot:
            self.bot.start_afresh()
        self._sat_out: Counter[str] = Counter()  # turns, by reason
        self._why_out = ""

    @property
    def missed_turns(self) -> int:
        return self._sat_out.total() + (self.bot.missed_turns if self.bot else 0)

    @property
    def faults(self) -> dict[str, int]:
        faults = self.bot.faults + self._sat_out if self.bot else self._sat_out
        return {printable(fault): turns for fault, turns in faults.items()}

    def act(self, view: View) -> Array:
        if self.bot and self.bot.slow_turns >= MOST_SLOW_TURNS:
            self._why_out = f"too slow {MOST_SLOW_TURNS} times, so it sat out the rest of the game"
        if not self._why_out:
            try:
                return self.load().act(view)
            except UserError as error:
                self._why_out = f"{reason_for(error)}, so it sat out the rest of the game"
        self._sat_out[self._why_out] += len(view.games)
        return self.settings.engine.default_action(view)


@contextlib.contextmanager
def seated(entry: Entry, settings: Settings) -> Iterator[Player]:
    if not (entry.path and entry.is_code):
        yield load_player(entry.name, settings)
        return
    with contextlib.closing(Contestant(entry.path, settings)) as contestant:
        yield contestant


def _play_out(batch: GameBatch, players: Mapping[int, Player], seating: Array) -> tuple[Array, Array]:
    """Returns the actions by game, turn and seat, and the turns that each seat began alive."""
    seats_of = {number: seating == number for number in players}
    turns_alive = np.zeros(batch.actions.shape, np.int64)
    actions = []
    while len(games := np.flatnonzero(~batch.states["over"])):
        for number, player in players.items():
            batch.ask(player, seats_of[number])
        actions.append(batch.actions.copy())
        turns_alive += batch.endings == PLAYING
        batch.step(games)
    return np.stack(actions, axis=1), turns_alive


def _play_batch(job: Job, players: Mapping[int, Player], games: slice) -> Iterator[list[Result]]:
    """Plays some of the job's games and saves their replays. A batch with a bot file in it has one game."""
    seating = job.fixture.seating[games]
    seeds = job.fixture.seed_by_game[games]
    contestants = {number: player for number, player in players.items() if isinstance(player, Contestant)}
    for contestant in contestants.values():
        contestant.start_game()
    batch = GameBatch.seeded(job.settings, seeds)
    actions, turns_alive = _play_out(batch, players, seating)
    for game, line_up in enumerate(seating.tolist()):
        names = tuple(job.entries[number].title[:NAME_LIMIT] for number in line_up)
        replay = f"{job.first_game + games.start + game:05}{SUFFIX}"
        played = actions[game, : batch.states["turn"][game]]
        with SAVING:
            Replay(Setup(job.settings, seeds[game], names), played).save(job.folder / replay)
        results: list[Result] = [
            {
                "entrant": number,
                "replay": replay,
                "score": int(batch.scores[game, seat]),
                "ending": int(batch.endings[game, seat]),
                "turns": int(turns_alive[game, seat]),
                "missed_turns": 0,
                "faults": {},
            }
            for seat, number in enumerate(line_up)
        ]
        for number, contestant in contestants.items():
            results[line_up.index(number)] |= {"missed_turns": contestant.missed_turns, "faults": contestant.faults}
        yield results


def play_games(job: Job, players: Mapping[int, Player]) -> list[list[Result]]:
    """By game and seat."""
    count = len(job.fixture.seed_by_game)
    size = 1 if any(isinstance(player, Contestant) for player in players.values()) else count
    batches = [slice(first, first + size) for first in range(0, count, size)]
    return [results for games in batches for results in _play_batch(job, players, games)]


def play_job(job: Job) -> list[list[Result]]:
    """Bot files start afresh in each job, so that what they remember does not depend on which worker ran what."""
    with contextlib.ExitStack() as stack:
        players = {number: stack.enter_context(seated(entry, job.settings)) for number, entry in job.entries.items()}
        return play_games(job, players)
