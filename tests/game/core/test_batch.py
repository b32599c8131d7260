import copy
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from game.bomberman import state as bomberman
from game.bomberman.settings import Bomberman
from game.core.batch import GameBatch
from game.core.players import Script
from game.snake import state as snake
from game.snake.settings import Snake

EVERY_RULE_SET = [Bomberman(), Bomberman("arcade"), Snake()]


def play_turn(batch):
    batch.ask(Script(batch.settings, "dodger"), np.True_)
    going = np.flatnonzero(~batch.states["over"])
    batch.step(going)
    return going


def test_the_settings_name_the_events_that_the_kernels_report():
    assert Bomberman.events == tuple(event.name.lower() for event in bomberman.Event)
    assert Snake.events == tuple(event.name.lower() for event in snake.Event)


@pytest.mark.parametrize("settings", EVERY_RULE_SET)
@given(seed=st.integers(0, 10**6), weight=st.floats(-100, 100))
def test_a_score_and_a_reward_are_two_weightings_of_the_same_events(settings, seed, weight):
    batch = GameBatch.seeded(settings, [seed])
    weights = {event: weight * place for place, event in enumerate(settings.events)}
    batch.set_reward(weights)
    total = np.zeros(batch.events.shape[1:])
    for _ in range(60):
        if len(play_turn(batch)):
            total += batch.events[0]
            assert batch.rewards[0] == pytest.approx(batch.events[0] @ settings.by_event(weights), abs=1e-9)
    assert total.any()
    assert batch.scores[0].tolist() == (total @ settings.by_event(settings.rule_set.points)).tolist()


@pytest.mark.parametrize("settings", EVERY_RULE_SET)
@pytest.mark.parametrize("duplicate", [GameBatch.copy, copy.deepcopy, lambda batch: pickle.loads(pickle.dumps(batch))])
def test_a_copy_plays_on_alike_and_apart(settings, duplicate):
    batch = GameBatch.seeded(settings, [1, 2])
    twin = duplicate(batch)
    for _ in range(40):
        play_turn(twin)
    assert not batch.scores.any()
    for _ in range(40):
        play_turn(batch)
    assert twin.scores.any()
    assert twin.scores.tolist() == batch.scores.tolist()
