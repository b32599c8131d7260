"""A tournament from start to end: vets the entries, draws the schedule, plays what is still to play, and reports."""

import hashlib
import itertools
import json
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Executor, as_completed
from pathlib import Path
from typing import Any

from ai.experiments.tournament.entries import MAX_ENTRIES, Entry, find_entries
from ai.experiments.tournament.playing import FILLER, Job, Result, play_job
from ai.experiments.tournament.progress import Progress, check_unused, default_folder, keeping_progress
from ai.experiments.tournament.report import REPORT_FOLDER, write_report
from ai.experiments.tournament.schedule import Fixture, draw_schedule
from ai.experiments.tournament.standings import Row, standings
from ai.experiments.tournament.vetting import Vetted, vet
from ai.experiments.workers import time_left, workers
from game.core.settings import Settings
from game.options.errors import UserError
from game.options.formatting import counted, duration

OnProgress = Callable[[float, str], None]


def _vet_all(
    executor: Executor, entries: Sequence[Entry], settings: Settings, on_progress: OnProgress
) -> tuple[list[Vetted], list[Row]]:
    """Those who can play, and the others' names and reasons."""
    spread = executor.map if any(entry.is_code for entry in entries) else map
    vetted = []
    for each in spread(vet, entries, itertools.repeat(settings)):
        vetted.append(each)
        on_progress(0, f"tried {len(vetted)} of {len(entries)} entries")
    entrants = [each for each in vetted if not each.entry.refusal]
    refused = [{"name": each.entry.title, "reason": each.entry.refusal} for each in vetted if each.entry.refusal]
    if not entrants:
        raise UserError("No entry can play. " + " ".join(f"{each['name']}: {each['reason']}." for each in refused))
    return entrants, refused


def _fingerprint(settings: Settings, entrants: Sequence[Vetted], fixtures: Sequence[Fixture]) -> str:
    who = [(entrant.entry.title, entrant.edition) for entrant in entrants]
    schedule = [(fixture.line_up, fixture.seeds) for fixture in fixtures]
    return hashlib.sha256(json.dumps([settings.stored(), who, schedule]).encode()).hexdigest()[:16]


def _jobs(settings: Settings, entrants: Sequence[Vetted], fixtures: Sequence[Fixture], folder: Path) -> list[Job]:
    entries = [*(entrant.entry for entrant in entrants), FILLER]
    jobs = []
    first_game = 1
    for fixture in fixtures:
        jobs.append(Job(settings, fixture, {number: entries[number] for number in fixture.line_up}, first_game, folder))
        first_game += len(fixture.seed_by_game)
    return jobs


def _expected_seconds(fixture: Fixture, entrants: Sequence[Vetted]) -> float:
    seated = [entrants[number] for number in fixture.line_up if number < len(entrants)]
    return sum(entrant.load_time + entrant.game_time * len(fixture.seed_by_game) for entrant in seated)


def _play(
    executor: Executor, jobs: Mapping[int, Job], costs: Mapping[int, float], progress: Progress, on_progress: OnProgress
) -> dict[int, list[list[Result]]]:
    futures = {executor.submit(play_job, job): number for number, job in jobs.items()}
    start = time.monotonic()
    total = sum(costs.values())
    done = 0.0
    played = {}
    for future in as_completed(futures):
        number = futures[future]
        played[number] = future.result()
        progress.save(number, played[number])
        done += costs[number]
        on_progress(done / total, time_left(start, done / total))
    return played


def _announcement(entrants: int, jobs: Sequence[Job], left: Mapping[int, Job], seconds: float) -> str:
    games = sum(len(job.fixture.seed_by_game) for job in jobs)
    games_left = sum(len(job.fixture.seed_by_game) for job in left.values())
    earlier = f", of which {games - games_left:,} are played already" if games_left < games else ""
    return (
        f"{counted(entrants, 'player')} and {counted(games, 'game')}{earlier}. "
        f"It will take roughly {duration(max(seconds, 1))}. After Ctrl-C, the same command goes on from there."
    )


def hold_tournament(
    settings: Settings,
    names: Sequence[str],
    seeds: int | None,
    seed: int,
    folder: Path | None = None,
    cores: int = 0,
    on_progress: OnProgress = lambda share, note: None,
    tell: Callable[[str], None] = lambda text: None,
) -> dict[str, Any]:
    """Each line-up plays `seeds` seeds, or as many as suit the field. `folder` gets the replays and the report."""
    entries = find_entries(names, settings)
    if folder:
        check_unused(folder)
    if any(entry.is_code for entry in entries):
        tell("Bot files run with your rights: they can read and change whatever you can.")
    with workers(cores, MAX_ENTRIES) as (executor, at_once):
        entrants, refused = _vet_all(executor, entries, settings, on_progress)
        any_code = any(entrant.entry.is_code for entrant in entrants)
        fixtures = draw_schedule(len(entrants), settings.per_board, seeds, seed, any_code)
        fingerprint = _fingerprint(settings, entrants, fixtures)
        folder = folder or default_folder(fingerprint)
        jobs = _jobs(settings, entrants, fixtures, folder)
        with keeping_progress(folder, fingerprint) as progress:
            played = {number: games for number in range(len(jobs)) if (games := progress.load(number))}
            left = {number: job for number, job in enumerate(jobs) if number not in played}
            costs = {number: _expected_seconds(job.fixture, entrants) for number, job in left.items()}
            tell(_announcement(len(entrants), jobs, left, max([sum(costs.values()) / at_once, *costs.values()])))
            played |= _play(executor, left, costs, progress, on_progress)

            games = [game for number in range(len(jobs)) for game in played[number]]
            rows = [{"name": entrant.entry.title, "aids": entrant.aids} for entrant in entrants]
            report = {"games": len(games), "replays": str(folder), "report": str(folder / REPORT_FOLDER)}
            report |= standings(settings, rows, games) | {"refused": refused}
            titles = [entrant.entry.title for entrant in entrants]
            write_report(folder / REPORT_FOLDER, settings, report, titles, games)
    return report
