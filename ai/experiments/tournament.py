"""Everyone against everyone, from every seat, on the same seeds."""

import functools
import itertools
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from openskill.models import PlackettLuce

from ai.agents.registry import PlayerRegistry, load_player
from ai.experiments.workers import workers
from game.core.batch import GameBatch
from game.core.intervals import interval
from game.core.kernel import Array
from game.core.players import Player
from game.core.rng import game_seeds
from game.core.settings import Settings
from game.core.view import PLAYING, WON
from game.options.errors import UserError
from game.session.replay import SUFFIX, Replay, Setup

MOST_PLAYERS = 8
HEAT = 50  # seeds in one job; fixed, so that the results do not depend on the number of cores


@dataclass(frozen=True)
class Heat:
    settings: Settings
    names: tuple[str, ...]  # as typed, by seat
    titles: tuple[str, ...]
    seeds: tuple[int, ...]
    first_game: int
    folder: Path


@dataclass(frozen=True)
class Outcomes:
    """By game and seat."""

    scores: Array
    won: Array
    lasted: Array  # turns


def line_ups(players: int, seats: int) -> list[tuple[int, ...]]:
    """Every choice of players in every rotation. With fewer players than seats, each takes the spare ones as often."""
    if players >= seats:
        choices = list(itertools.combinations(range(players), seats))
    else:
        choices = [tuple((first + seat) % players for seat in range(seats)) for first in range(players)]
    return list(dict.fromkeys(choice[turn:] + choice[:turn] for choice in choices for turn in range(seats)))


@functools.cache
def _player(name: str, settings: Settings) -> Player:
    return load_player(name, settings)


def play_heat(heat: Heat) -> Outcomes:
    """Plays each game to its end, and saves its replay."""
    table, actions = GameBatch.seeded(heat.settings, heat.seeds), []
    lasted = np.zeros(table.actions.shape, np.int64)
    while len(games := np.flatnonzero(~table.states["over"])):
        for name in dict.fromkeys(heat.names):
            table.ask(_player(name, heat.settings), np.array(heat.names) == name)
        actions.append(table.actions.copy())
        lasted += table.endings == PLAYING
        table.step(games)
    record = np.stack(actions, axis=1)
    for game, seed in enumerate(heat.seeds):
        replay = Replay(Setup(heat.settings, seed, heat.titles), record[game, : table.states["turn"][game]])
        replay.save(heat.folder / f"{heat.first_game + game:05}{SUFFIX}")
    return Outcomes(table.scores.copy(), table.endings == WON, lasted)


def ratings(players: int, seating: Array, places: Array) -> list[tuple[float, float]]:
    """μ and σ by openskill's Plackett-Luce model. A player with several seats in a game gets their mean update."""
    model = PlackettLuce(tau=0)
    rated = [(model.mu, model.sigma)] * players
    for game in random.Random(0).sample(range(len(seating)), len(seating)):
        teams = model.rate([[model.rating(*rated[player])] for player in seating[game]], ranks=places[game].tolist())
        for player in set(seating[game].tolist()):
            own = [team[0] for team, seated in zip(teams, seating[game], strict=True) if seated == player]
            rated[player] = (
                sum(rating.mu for rating in own) / len(own),
                sum(rating.sigma for rating in own) / len(own),
            )
    return rated


def _mean(name: str, values: Array) -> dict[str, Any]:
    return {name: float(values.mean()), f"{name}_ci": interval(values)}


def _rated_table(titles: Sequence[str], seating: Array, outcomes: Outcomes) -> dict[str, Any]:
    rows = [
        {"name": title, "rating": mu, "uncertainty": sigma, "seats": int((seating == player).sum())}
        | _mean("win_rate", outcomes.won[seating == player])
        | _mean("points", outcomes.scores[seating == player])
        for player, (title, (mu, sigma)) in enumerate(
            zip(titles, ratings(len(titles), seating, -outcomes.lasted - outcomes.won), strict=True)
        )
    ]
    return {
        "table": sorted(rows, key=lambda row: -row["rating"]),
        "seat_win_rates": outcomes.won.mean(axis=0).tolist(),
        "draw_rate": float(1 - outcomes.won.any(axis=1).mean()),
    }


def _paired_table(titles: Sequence[str], outcomes: Outcomes) -> dict[str, Any]:
    scores = outcomes.scores.reshape(len(titles), -1)
    leader = scores[scores.mean(axis=1).argmax()]
    rows = [
        {"name": title} | _mean("score", own) | _mean("behind", leader - own)
        for title, own in zip(titles, scores, strict=True)
    ]
    return {"table": sorted(rows, key=lambda row: row["behind"])}


def hold_tournament(
    settings: Settings,
    names: Sequence[str],
    seeds: int,
    seed: int,
    folder: Path,
    cores: int = 0,
    on_progress: Callable[[float, str], None] = lambda share, note: None,
) -> dict[str, Any]:
    """Each line-up plays each of `seeds` seeds."""
    titles = [PlayerRegistry().title(name, settings) for name in names]
    if len(names) > MOST_PLAYERS or len(set(titles)) < len(titles):
        raise UserError(f"A tournament takes up to {MOST_PLAYERS} players, each named once.")
    if folder.exists() and any(folder.iterdir()):
        raise UserError(f"{folder} is not empty. Give another folder for the replays.")
    for name in names:
        load_player(name, settings)
    all_seeds, tables = game_seeds("tournament", seed, seeds).tolist(), line_ups(len(names), settings.per_board)
    heats = [
        Heat(
            settings,
            tuple(names[p] for p in line_up),
            tuple(titles[p] for p in line_up),
            tuple(all_seeds[first : first + HEAT]),
            1 + number * seeds + first,
            folder,
        )
        for number, line_up in enumerate(tables)
        for first in range(0, seeds, HEAT)
    ]
    parts = []
    with workers(cores, len(heats)) as (executor, _):
        for part in executor.map(play_heat, heats):
            parts.append(part)
            on_progress(len(parts) / len(heats), "")
    outcomes = Outcomes(
        *(np.concatenate([getattr(part, name) for part in parts]) for name in ("scores", "won", "lasted"))
    )
    seating = np.repeat(tables, seeds, axis=0)
    table = _rated_table(titles, seating, outcomes) if settings.has_opponents else _paired_table(titles, outcomes)
    return {"games": len(seating), "replays": str(folder)} | table
