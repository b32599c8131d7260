"""`fusefang check`: plays an entry for its author, just as a tournament would run it."""

from pathlib import Path
from typing import Any

import numpy as np

from ai.agents.hosting.process import TURN_LIMIT
from ai.experiments.tournament.contestant import Contestant
from ai.experiments.tournament.entries import Entry
from ai.experiments.tournament.playing import FILLER, Job, play_games, seated
from ai.experiments.tournament.schedule import Fixture
from ai.experiments.tournament.standings import fault_list
from ai.experiments.tournament.vetting import vet
from game.core.players import Script
from game.core.rng import game_seeds
from game.core.settings import Settings
from game.core.view import WON
from game.options.errors import UserError


def check_entry(entry: Entry, settings: Settings, seeds: int, seed: int, folder: Path) -> dict[str, Any]:
    """Against the filler, from every seat."""
    if refusal := vet(entry, settings).entry.refusal:
        raise UserError(f"{entry.title} would be refused: {refusal}.")
    line_up = (0,) + (1,) * (settings.per_board - 1)
    fixture = Fixture(line_up, tuple(game_seeds("check", seed, seeds).tolist()))
    job = Job(settings, fixture, {0: entry, 1: FILLER}, first_game=1, folder=folder)
    with seated(entry, settings) as player:
        games = play_games(job, {0: player, 1: Script(settings, FILLER.name)})
    own = [result for game in games for result in game if result["entrant"] == 0]
    report = {
        "name": entry.title,
        "games": len(own),
        "wins": sum(result["ending"] == WON for result in own),
        "score": float(np.mean([result["score"] for result in own])),
        "missed_turns": sum(result["missed_turns"] for result in own),
        "faults": fault_list(own),
        "replays": str(folder),
    }
    if isinstance(player, Contestant):
        report |= {"slowest_turn": player.slowest_turn, "turn_limit": TURN_LIMIT}
    return report
