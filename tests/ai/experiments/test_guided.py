"""Guided experiments: their runs and their answers."""

import dataclasses

import numpy as np
import pytest

from ai.agents.registry import load_player
from ai.experiments.guided import races
from ai.experiments.guided.answers import Outcome, answer
from ai.experiments.guided.questions import EXPERIMENTS
from ai.training.launcher import train
from ai.training.run_folder import all_runs

CRATES, BOMBS = EXPERIMENTS[:2]


def small(experiment):
    def shrunk(variant):
        return variant.but(variant.name, variant.title, generations=1, training_games=20, test_games=2)

    return dataclasses.replace(experiment, control=shrunk(experiment.control), changed=shrunk(experiment.changed))


def outcome(control_wins, changed_wins):
    games = np.arange(100)
    return Outcome((games < control_wins).astype(float), (games[::-1] < changed_wins).astype(float))


@pytest.mark.parametrize("experiment", EXPERIMENTS, ids=lambda experiment: experiment.changed.name)
def test_an_experiments_variants_are_unaided_and_differ_in_one_thing(experiment):
    plans = [variant.plan(1) for variant in experiment.variants]
    for plan in plans:
        plan.config.check_ready(plan.settings, load_player)
        assert not plan.config.aids(plan.settings)
    control, changed = (vars(plan.settings) | vars(plan.config) for plan in plans)
    assert sum(control[name] != changed[name] for name in control) == 1
    assert experiment.measure in experiment.settings.measures


def test_each_race_takes_the_next_seed_and_a_control_is_shared_even_when_renamed():
    crates = small(CRATES)
    races.start_next_race(crates, train)
    races.start_next_race(crates, train)
    all_runs()[-1].rename("mine")
    races.start_next_race(small(BOMBS), train)
    assert [race.seed for race in races.finished_races(crates, races.read_entrants())] == [1, 2]
    assert len(all_runs()) == 5


def test_a_race_that_was_stopped_goes_on_with_the_same_runs():
    crates = small(CRATES)
    races.start_next_race(crates, lambda run: None)
    assert not races.finished_races(crates, races.read_entrants())
    races.start_next_race(crates, train)
    assert [run.status().state for run in all_runs()] == ["finished"] * 2


def test_one_seed_is_called_one_seed_whichever_way_it_falls():
    lower = answer(CRATES, [outcome(80, 10)])
    assert lower.verdict.startswith("So far: it wins less")
    assert "only 1 seed" in lower.caution
    assert lower.figures.endswith("The usual learner: 80%. Paid for crates alone: 10%.")
    assert "wins more" in answer(CRATES, [outcome(10, 80)]).verdict


@pytest.mark.parametrize("wins", [[(52, 48)], [(80, 10), (10, 80)], [(80, 10), (20, 70), (60, 40)]])
def test_a_gap_that_luck_could_make_is_no_answer(wins):
    assert "clear difference" in answer(CRATES, [outcome(*pair) for pair in wins]).verdict


def test_three_seeds_that_agree_give_an_answer_with_its_test():
    found = answer(CRATES, [outcome(80, 10), outcome(85, 12), outcome(78, 5)])
    assert found.verdict == CRATES.if_lower
    assert "lower on 3 of 3 seeds" in found.caution
    assert "p < 0.001" in found.caution
