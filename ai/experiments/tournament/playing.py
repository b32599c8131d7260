"""Plays one fixture's games."""

import contextlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ai.agents.registry import load_player
from ai.experiments.tournament.contestant import Conduct, Contestant
from ai.experiments.tournament.entries import Entry
from ai.experiments.tournament.schedule import Fixture
from ai.experiments.workers import SAVING
from game.core.batch import GameBatch
from game.core.kernel import Array
from game.core.players import Player
from game.core.settings import Settings
from game.core.view import PLAYING
from game.session.replay import SUFFIX, Replay, Setup
from game.storage.names import NAME_LIMIT

# Takes the seats that no entrant does. Copies of the entrants would play against, and be counted with, themselves.
FILLER = Entry("scripted", "scripted")
GAMES_AT_ONCE = 6  # with bot files: one message then serves them all, but each has its own run of the file

Result = dict[str, Any]  # how one seat's game went, as plain data


@dataclass(frozen=True)
class Job:
    settings: Settings
    fixture: Fixture
    entries: Mapping[int, Entry]  # those in the line-up, by number
    first_game: int  # the number of its first replay
    folder: Path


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


def _save_replay(job: Job, number: int, seed: int, line_up: list[int], actions: Array) -> str:
    """Returns its file's name."""
    names = tuple(job.entries[entrant].title[:NAME_LIMIT] for entrant in line_up)
    file_name = f"{job.first_game + number:05}{SUFFIX}"
    with SAVING:
        Replay(Setup(job.settings, seed, names), actions).save(job.folder / file_name)
    return file_name


def _play_batch(job: Job, players: Mapping[int, Player], games: slice) -> Iterator[list[Result]]:
    """Plays some of the job's games and saves their replays."""
    seating = job.fixture.seating[games]
    seeds = job.fixture.seed_by_game[games]
    contestants = {number: player for number, player in players.items() if isinstance(player, Contestant)}
    for contestant in contestants.values():
        contestant.start_batch()
    batch = GameBatch.seeded(job.settings, seeds)
    actions, turns_alive = _play_out(batch, players, seating)
    for game, line_up in enumerate(seating.tolist()):
        played = actions[game, : batch.states["turn"][game]]
        replay = _save_replay(job, games.start + game, seeds[game], line_up, played)
        results = []
        for seat, number in enumerate(line_up):
            conduct = contestants[number].conduct[game, seat] if number in contestants else Conduct()
            results.append(
                {
                    "entrant": number,
                    "replay": replay,
                    "score": int(batch.scores[game, seat]),
                    "ending": int(batch.endings[game, seat]),
                    "turns": int(turns_alive[game, seat]),
                    "missed_turns": conduct.missed_turns,
                    "faults": dict(conduct.faults),
                }
            )
        yield results


def play_games(job: Job, players: Mapping[int, Player]) -> list[list[Result]]:
    """By game and seat."""
    count = len(job.fixture.seed_by_game)
    size = GAMES_AT_ONCE if any(isinstance(player, Contestant) for player in players.values()) else count
    batches = [slice(first, first + size) for first in range(0, count, size)]
    return [results for games in batches for results in _play_batch(job, players, games)]


def play_job(job: Job) -> list[list[Result]]:
    """Bot files start afresh in each job, so that what they remember does not depend on which worker ran what."""
    with contextlib.ExitStack() as stack:
        players = {number: stack.enter_context(seated(entry, job.settings)) for number, entry in job.entries.items()}
        return play_games(job, players)
