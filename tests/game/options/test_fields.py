import pytest

from ai.learners.dqn.config import DQN
from ai.learners.ppo.config import PPO
from ai.learners.qlearning.config import QLearning
from ai.learners.registry import LEARNERS
from game.options.errors import UserError
from game.options.fields import show
from game.snake.settings import Snake


@pytest.mark.parametrize("typed", ["12X8", "12×8", " 12 x 8 ", "１２x８"])
def test_a_size_can_be_typed_in_any_usual_way(typed):
    assert Snake(size=typed) == Snake()


def test_names_and_numbers_can_be_typed_in_any_usual_way():
    assert QLearning(exploration="Max_Boltzmann ", training_games="10,000") == QLearning()
    assert DQN(step_reward="−0.1", games="4e5", curriculum="IEE") == DQN()
    assert PPO(steps="5_000_000", mask="ON") == PPO(steps=5_000_000, mask=True)
    typed = PPO(steps="5 M", learning_rate="0,004", discount=" ,99", batch="1\u202f024", clip="2E-1")
    assert typed == PPO(steps=5_000_000, learning_rate=0.004, discount=0.99, batch=1024, clip=0.2)
    assert QLearning(training_games="10k", temperature="1,000.5").temperature == 1000.5


def test_a_mistyped_name_gets_the_nearest_match():
    with pytest.raises(UserError, match="Did you mean 'max-boltzmann'"):
        QLearning(exploration="max-boltzman")


@pytest.mark.parametrize("typed", ["0", "-1", "nan", "inf", "1e400", "9" * 5000, "1.5", "1,5", "", "k", "many"])
def test_an_impossible_count_is_refused_with_the_range(typed):
    with pytest.raises(UserError, match="generations must be a whole number from 1 to 1,000,000"):
        QLearning(generations=typed)


@pytest.mark.parametrize("typed", ["2.000", "1.500", " 20.000 ", "２.０００"])
def test_a_count_whose_dot_may_mark_thousands_is_refused(typed):
    with pytest.raises(UserError, match="ambiguous"):
        QLearning(generations=typed)


def test_a_dot_that_can_mean_only_one_thing_is_read():
    assert QLearning(generations="1.000.000").generations == 1_000_000
    assert QLearning(generations="2.0").generations == 2
    assert QLearning(temperature="1.000,5").temperature == 1000.5
    assert QLearning(temperature="1.125").temperature == 1.125


@pytest.mark.parametrize("kind", LEARNERS.values())
def test_every_default_reads_back_from_its_text(kind):
    assert kind.of({name: show(option.default) for name, option in kind.options().items()}) == kind()
