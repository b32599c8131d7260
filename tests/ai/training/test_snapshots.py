import itertools

import pytest

from ai.learners.qlearning.config import QLearning
from ai.training import launcher, snapshots
from ai.training.plan import Plan
from ai.training.run_folder import create_run
from ai.training.status import even_curve
from game.bomberman.settings import Bomberman

from runs import Crash, outcome, train_until


def kept_of(tests, capacity):
    kept = []
    for steps in tests:
        kept = snapshots.thinned(kept, steps, capacity)
    return kept


def test_snapshots_are_dense_at_first_and_ever_sparser_yet_reach_the_end():
    kept = kept_of(range(0, 10_000_001, 1000), 64)
    assert len(kept) == 64
    assert kept[:4] == [0, 1000, 2000, 3000]
    for start in (1000, 10_000, 100_000, 1_000_000):
        assert sum(start <= steps < 10 * start for steps in kept) >= 6
    assert max(later - earlier for earlier, later in itertools.pairwise([*kept, 10_000_000])) < 1_500_000


@pytest.mark.parametrize("capacity", [1, 2, 3, 5])
def test_a_small_history_stays_within_its_room_and_keeps_step_0(capacity):
    kept = kept_of([0, 0, *range(10, 5000, 10)], capacity)
    assert (kept[0], len(set(kept)), len(kept)) == (0, capacity, capacity)


def test_the_history_keeps_to_its_size_and_is_the_same_after_a_crash(monkeypatch):
    monkeypatch.setattr(snapshots, "HISTORY_BYTES", 1_000_000)
    plan = Plan.of(Bomberman(), QLearning(generations=60, training_games=1, test_games=1))
    alone = create_run(plan, "alone")
    broken = create_run(plan, "broken")
    launcher.train(alone)
    train_until(broken, 15)
    with pytest.raises(Crash):
        train_until(broken, 20, crash=True)
    launcher.train(broken)
    assert outcome(broken) == outcome(alone)
    assert 700_000 < sum(path.stat().st_size for path in alone.newest.parent.iterdir()) < 1_000_000


def test_the_curve_is_spaced_by_steps_and_ends_on_the_latest_test():
    assert even_curve([0, 1, 2, 4, 40], [0, 1, 2, 4, 40]) == [0, 10, 20, 30, 40]
    assert even_curve([0], [7]) == [7]
    curve = even_curve(range(1000), range(1000))
    assert (len(curve), curve[-1]) == (40, 999)
