"""Finds and starts an experiment's runs. They are ordinary runs, known by their plans and not by their names."""

import contextlib
from collections.abc import Callable
from dataclasses import dataclass

from ai.agents.locations import fresh_name
from ai.experiments.guided.questions import Experiment
from ai.training.launcher import launch, new_run
from ai.training.plan import Plan
from ai.training.run_folder import Run, all_runs
from ai.training.status import ALIVE, Status
from game.options.errors import UserError

FIRST_SEED = 1


@dataclass(frozen=True)
class Entrant:
    run: Run
    plan: Plan
    status: Status

    @property
    def is_finished(self) -> bool:
        return self.status.state == "finished"

    @property
    def is_alive(self) -> bool:
        return self.status.state in ALIVE


@dataclass(frozen=True)
class Race:
    """One seed of an experiment."""

    seed: int
    entrants: tuple[Entrant | None, ...]  # for each variant, its run if it has one

    @property
    def started(self) -> list[Entrant]:
        return [entrant for entrant in self.entrants if entrant]

    @property
    def is_finished(self) -> bool:
        return all(entrant and entrant.is_finished for entrant in self.entrants)

    @property
    def is_alive(self) -> bool:
        """It will finish without another start."""
        on_course = all(entrant and (entrant.is_alive or entrant.is_finished) for entrant in self.entrants)
        return on_course and not self.is_finished


def read_entrants() -> list[Entrant]:
    """Every run that can be read, the finished ones first."""
    entrants = []
    for run in sorted(all_runs(), key=lambda run: run.name):
        with contextlib.suppress(UserError, OSError):
            entrants.append(Entrant(run, run.plan(), run.status()))
    return sorted(entrants, key=lambda entrant: not entrant.is_finished)


def race_of(experiment: Experiment, seed: int, entrants: list[Entrant]) -> Race:
    """Experiments with the same control share its runs."""
    plans = [variant.plan(seed) for variant in experiment.variants]
    return Race(seed, tuple(next((entrant for entrant in entrants if entrant.plan == plan), None) for plan in plans))


def finished_races(experiment: Experiment, entrants: list[Entrant]) -> list[Race]:
    seeds = {entrant.plan.seed for entrant in entrants if entrant.plan.settings == experiment.changed.settings}
    races = [race_of(experiment, seed, entrants) for seed in sorted(seeds)]
    return [race for race in races if race.is_finished]


def next_race(experiment: Experiment, entrants: list[Entrant]) -> Race:
    """The first seed that is not finished. Its runs may be under way."""
    seed = FIRST_SEED
    while (race := race_of(experiment, seed, entrants)).is_finished:
        seed += 1
    return race


def start_next_race(experiment: Experiment, start: Callable[[Run], object] = launch) -> None:
    """Starts what that seed lacks, and resumes what was stopped."""
    race = next_race(experiment, read_entrants())
    for variant, entrant in zip(experiment.variants, race.entrants, strict=True):
        if entrant is None:
            start(new_run(variant.plan(race.seed), fresh_name(variant.name)))
        elif not (entrant.is_alive or entrant.is_finished):
            start(entrant.run)
