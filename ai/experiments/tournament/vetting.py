"""Tries an entry before it plays: whether it loads, and how long its games will take."""

import functools
import time
from dataclasses import dataclass, replace

from ai.agents.bot import Bot
from ai.agents.source import code_edition
from ai.experiments.tournament.contestant import Contestant, reason_for
from ai.experiments.tournament.entries import Entry
from ai.experiments.tournament.playing import FILLER, GAMES_AT_ONCE, seated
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


def _trial_turns(player: Player, settings: Settings) -> list[tuple[float, int]]:
    """For each of a batch's first turns, how long it took, and in how many games."""
    batch = GameBatch.seeded(settings, game_seeds("check", 0, GAMES_AT_ONCE))
    turns: list[tuple[float, int]] = []
    last = time.perf_counter()
    for games in play_out(batch, player, [Script(settings, FILLER.name)]):
        now = time.perf_counter()
        turns.append((now - last, len(games)))
        last = now
        if len(turns) == TRIAL_TURNS or sum(seconds for seconds, _ in turns[1:]) > TRIAL_SECONDS:
            break
    return turns


def _vet_code(entry: Entry, contestant: Contestant, settings: Settings) -> Vetted:
    """Its slowest turn is taken for part of its loading, as the first and one that loads the rules are."""
    typical_turns = _typical_turns(settings)
    start = time.perf_counter()
    contestant.load()
    load_time = time.perf_counter() - start
    (slowest, _), *others = sorted(_trial_turns(contestant, settings), reverse=True)
    turn_time = sum(seconds for seconds, _ in others) / max(sum(games for _, games in others), 1)
    return Vetted(entry, None, code_edition(contestant.path), load_time + slowest, typical_turns * turn_time)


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
