"""Tries an entry before it plays: whether it loads, and how long its games will take."""

import functools
import time
from dataclasses import dataclass, replace

import numpy as np

from ai.agents.bot import Bot
from ai.agents.source import code_edition
from ai.experiments.tournament.entries import Entry
from ai.experiments.tournament.playing import FILLER, Contestant, reason_for, seated
from game.core.batch import GameBatch
from game.core.evaluation import play_out
from game.core.players import Player, Script
from game.core.rng import game_seeds
from game.core.settings import Settings
from game.options.errors import UserError

TRIAL_TURNS = 30
TRIAL_SECONDS = 1.0
TYPICAL_GAMES = 8
SECONDS_PER_REPLAY = 0.002


@dataclass(frozen=True)
class Vetted:
    """Its times, in seconds on the clock, serve the estimate alone."""

    entry: Entry
    aids: tuple[str, ...] | None = None  # of a trained bot; scripts and bot files are hand-written throughout
    edition: str = ""  # changes when the entry does
    load_time: float = 0.0
    game_time: float = SECONDS_PER_REPLAY


@functools.cache
def _typical_turns(settings: Settings) -> float:
    """For which the longest-lived script lasts among its own kind, as entries mostly take care to survive."""
    lives = []
    for name in settings.scripts:
        script = Script(settings, name)
        batch = GameBatch.seeded(settings, game_seeds("check", 0, TYPICAL_GAMES))
        lives.append(sum(map(len, play_out(batch, script, [script]))) / TYPICAL_GAMES)
    return max(lives)


def _trial_turns(player: Player, settings: Settings) -> list[float]:
    """How long each of a game's first turns took."""
    batch = GameBatch.seeded(settings, game_seeds("check", 0, 1))
    times: list[float] = []
    last = time.perf_counter()
    for _ in play_out(batch, player, [Script(settings, FILLER.name)]):
        times.append(time.perf_counter() - last)
        last += times[-1]
        if len(times) == TRIAL_TURNS or sum(times[1:]) > TRIAL_SECONDS:
            break
    return times


def _vet_code(entry: Entry, contestant: Contestant, settings: Settings) -> Vetted:
    turns = _typical_turns(settings)
    start = time.perf_counter()
    contestant.load()
    load_time = time.perf_counter() - start
    first, *later = _trial_turns(contestant, settings)
    game_time = turns * float(np.mean(later or [0]))
    return Vetted(entry, None, code_edition(contestant.path), load_time + first, game_time)


def vet(entry: Entry, settings: Settings) -> Vetted:
    """A file that cannot play comes back with its refusal. A mistyped name is the organiser's mistake, and raises."""
    if entry.refusal:
        return Vetted(entry)
    try:
        with seated(entry, settings) as player:
            if isinstance(player, Contestant):
                return _vet_code(entry, player, settings)
            return Vetted(entry, player.aids, player.edition) if isinstance(player, Bot) else Vetted(entry)
    except (UserError, OSError) as error:
        if entry.path is None:
            raise
        return Vetted(replace(entry, refusal=reason_for(error)))
