"""Everyone against everyone, from every seat, on the same seeds."""

import itertools
import random
from collections.abc import Callable, Sequence
from concurrent.futures import as_completed
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from openskill.models import PlackettLuce

from ai.agents.registry import PlayerRegistry, load_player
from ai.experiments.workers import SAVING, workers
from game.core.batch import GameBatch
from game.core.intervals import interval
from game.core.kernel import Array
from game.core.players import ExternalPlayer, Player, missed_turns
from game.core.rng import game_seeds
from game.core.settings import Settings
from game.core.view import PLAYING, WON
from game.options.errors import UserError
from game.session.replay import SUFFIX, Replay, Setup

MAX_PLAYERS = 8
SEEDS_PER_JOB = 50  # fixed, so that the results do not depend on the number of cores
# Takes the seats that no entrant does. Copies of the entrants would play against, and be counted with, themselves.
FILLER = "scripted"


@dataclass(frozen=True)
class Job:
    """One line-up's games on some of the seeds."""

    settings: Settings
    names: tuple[str, ...]  # as typed, by seat
    titles: tuple[str, ...]
    seeds: tuple[int, ...]
    first_game: int  # the number of its first replay
    folder: Path


@dataclass(frozen=True)
class Outcomes:
    """By game and seat."""

    scores: Array
    won: Array
    turns_survived: Array
    missed_turns: Array

    @classmethod
    def join(cls, parts: Sequence["Outcomes"]) -> "Outcomes":
        return cls(**{name: np.concatenate([getattr(part, name) for part in parts]) for name in vars(parts[0])})


def line_ups(entrants: int, seats: int) -> list[tuple[int, ...]]:
    """Every choice of entrants in every rotation. A spare seat holds the number after the last entrant's."""
    spare = (entrants,) * max(seats - entrants, 0)
    choices = [choice + spare for choice in itertools.combinations(range(entrants), min(entrants, seats))]
    return [choice[shift:] + choice[:shift] for choice in choices for shift in range(seats)]


def _play_batch(job: Job, players: dict[str, Player], first: int, count: int) -> Outcomes:
    """Plays some of the job's games to their ends, and saves their replays."""
    seeds = job.seeds[first : first + count]
    batch = GameBatch.seeded(job.settings, seeds)
    seats_of = {name: np.array(job.names) == name for name in players}
    missed_before = np.array([missed_turns(players[name]) for name in job.names])
    turns_survived = np.zeros(batch.actions.shape, np.int64)
    actions = []
    while len(games := np.flatnonzero(~batch.states["over"])):
        for name, player in players.items():
            batch.ask(player, seats_of[name])
        actions.append(batch.actions.copy())
        turns_survived += batch.endings == PLAYING
        batch.step(games)
    record = np.stack(actions, axis=1)
    for game, seed in enumerate(seeds):
        replay = Replay(Setup(job.settings, seed, job.titles), record[game, : batch.states["turn"][game]])
        with SAVING:
            replay.save(job.folder / f"{job.first_game + first + game:05}{SUFFIX}")
    missed = np.zeros_like(turns_survived)
    missed[0] = [missed_turns(players[name]) for name in job.names] - missed_before  # a batch with any has one game
    return Outcomes(batch.scores.copy(), batch.endings == WON, turns_survived, missed)


def play_job(job: Job) -> Outcomes:
    """Users' bots start afresh in each job, so that what they remember does not depend on which worker ran what."""
    players = {name: load_player(name, job.settings) for name in dict.fromkeys(job.names)}
    external = [player for player in players.values() if isinstance(player, ExternalPlayer)]
    batch_size = 1 if external else len(job.seeds)
    try:
        firsts = range(0, len(job.seeds), batch_size)
        return Outcomes.join([_play_batch(job, players, first, batch_size) for first in firsts])
    finally:
        for player in external:
            player.close()


def ratings(seating: Array, ranks: Array) -> list[tuple[float, float]]:
    """μ and σ by openskill's Plackett-Luce model. The filler, with several seats in a game, gets their mean update."""
    model = PlackettLuce(tau=0)
    rated = [(model.mu, model.sigma)] * (seating.max() + 1)
    for game in random.Random(0).sample(range(len(seating)), len(seating)):
        teams = [[model.rating(*rated[player])] for player in seating[game]]
        updated = [team[0] for team in model.rate(teams, ranks=ranks[game].tolist())]
        for player in set(seating[game].tolist()):
            own = [updated[seat] for seat in np.flatnonzero(seating[game] == player)]
            mu = sum(rating.mu for rating in own) / len(own)
            sigma = sum(rating.sigma for rating in own) / len(own)
            rated[player] = (mu, sigma)
    return rated


def _mean(name: str, values: Array) -> dict[str, Any]:
    return {name: float(values.mean()), f"{name}_ci": interval(values)}


def _rated_table(titles: Sequence[str], seating: Array, outcomes: Outcomes) -> dict[str, Any]:
    rated = ratings(seating, ranks=-outcomes.turns_survived - outcomes.won)
    rows: list[dict[str, Any]] = []
    for player, title in enumerate(titles):
        own = seating == player
        mu, sigma = rated[player]
        rows.append(
            {"name": title, "rating": mu, "uncertainty": sigma, "seats": int(own.sum())}
            | _mean("win_rate", outcomes.won[own])
            | _mean("points", outcomes.scores[own])
            | {"missed_turns": int(outcomes.missed_turns[own].sum())}
        )
    report = {
        "table": sorted(rows, key=lambda row: -row["rating"]),
        "seat_win_rates": outcomes.won.mean(axis=0).tolist(),
        "draw_rate": float(1 - outcomes.won.any(axis=1).mean()),
    }
    spare = seating == len(titles)
    if spare.any():
        win_rate = float((outcomes.won & spare).any(axis=1).mean())
        report["filler"] = {"name": FILLER, "seats": int(spare[0].sum()), "win_rate": win_rate}
    return report


def _paired_table(titles: Sequence[str], outcomes: Outcomes) -> dict[str, Any]:
    scores = outcomes.scores.reshape(len(titles), -1)
    missed = outcomes.missed_turns.reshape(len(titles), -1)
    leaders_scores = scores[scores.mean(axis=1).argmax()]
    rows: list[dict[str, Any]] = [
        {"name": title}
        | _mean("score", scores[player])
        | _mean("behind", leaders_scores - scores[player])
        | {"missed_turns": int(missed[player].sum())}
        for player, title in enumerate(titles)
    ]
    return {"table": sorted(rows, key=lambda row: row["behind"])}


def _run_jobs(jobs: Sequence[Job], cores: int, on_progress: Callable[[float, str], None]) -> Outcomes:
    with workers(cores, len(jobs)) as (executor, _):
        futures = [executor.submit(play_job, job) for job in jobs]
        for done, future in enumerate(as_completed(futures), 1):
            future.result()  # a failure stops the others now
            on_progress(done / len(jobs), "")
    return Outcomes.join([future.result() for future in futures])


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
    if len(names) > MAX_PLAYERS or len(set(titles)) < len(titles):
        raise UserError(f"A tournament takes up to {MAX_PLAYERS} players, each named once.")
    if folder.exists() and any(folder.iterdir()):
        raise UserError(f"{folder} is not empty. Give another folder for the replays.")
    for name in names:
        load_player(name, settings)
    all_seeds = game_seeds("tournament", seed, seeds).tolist()
    all_line_ups = line_ups(len(names), settings.per_board)
    jobs = [
        Job(
            settings,
            names=tuple([*names, FILLER][player] for player in line_up),
            titles=tuple([*titles, FILLER][player] for player in line_up),
            seeds=tuple(all_seeds[first : first + SEEDS_PER_JOB]),
            first_game=1 + number * seeds + first,
            folder=folder,
        )
        for number, line_up in enumerate(all_line_ups)
        for first in range(0, seeds, SEEDS_PER_JOB)
    ]
    outcomes = _run_jobs(jobs, cores, on_progress)
    seating = np.repeat(all_line_ups, seeds, axis=0)
    table = _rated_table(titles, seating, outcomes) if settings.has_opponents else _paired_table(titles, outcomes)
    return {"games": len(seating), "replays": str(folder)} | table
