import pytest

from ai.learners.ppo.config import PPO
from ai.learners.qlearning.config import QLearning
from ai.training.launcher import launch
from ai.training.plan import Plan
from ai.training.run_folder import create_run
from ai.training.standby import Standby
from ai.viewer.draft import Draft
from game.bomberman.settings import Bomberman
from game.options.errors import UserError
from game.snake.settings import Snake

from commands import eventually

ARCADE = Bomberman(rules="arcade")


def test_other_rules_or_another_encoding_keep_what_was_changed_and_default_the_rest():
    draft = Draft(name="mine")
    draft.change("steps", "12345")
    draft.choose_settings(ARCADE)
    assert (draft.name, draft.plan().config) == ("mine", PPO.for_game(ARCADE, {"steps": 12345}))
    draft.change("encoding", "rich")
    assert draft.plan().config == PPO.for_game(ARCADE, {"steps": 12345, "encoding": "rich"})


def test_the_name_and_budget_outlast_a_change_of_rules_in_the_window(person):
    person.press("t")
    for field, text in (("Name", "mine"), ("Steps", "777")):
        person.click(field, across=0.2)
        person.type(text)
    person.click("Rules")
    draft = person.screen.draft
    assert (draft.settings.rules, draft.name, draft.plan().budget) == ("arcade", "mine", 777)


def test_a_game_lists_only_its_own_settings_and_drops_the_others():
    snake_only = {"curriculum", "also", "expand_at", "step_reward"}
    draft = Draft(Snake())
    draft.change("curriculum", "iee")
    assert snake_only <= set(draft.options())
    draft.choose_settings(Bomberman())
    assert not snake_only & set(draft.options())
    assert draft.plan().config == PPO.for_game(Bomberman())


def test_a_mistyped_value_stays_in_the_form_and_is_refused_by_name():
    draft = Draft()
    draft.change("learning_rate", "fast")
    assert draft.texts()["learning_rate"] == "fast"
    with pytest.raises(UserError, match="learning-rate"):
        draft.plan()


@pytest.mark.parametrize("config", [PPO(), PPO(encoding="rich", mask=False), PPO.for_game(ARCADE)])
def test_a_copy_of_a_run_has_exactly_its_settings(config):
    plan = Plan.of(ARCADE, config, 5)
    assert Draft.of(plan).plan() == plan


def test_the_race_of_masks_differs_in_the_mask_alone():
    masked, bare = (draft.plan().config for draft in Draft().races()["With and without the action mask"])
    assert (masked.aids(Bomberman()), bare.aids(Bomberman())) == (("mask",), ())
    assert masked.but(mask=False) == bare


def test_a_trainer_that_stands_by_takes_one_run_and_trains_it():
    standby = Standby()
    standby.start()
    run = create_run(Plan.of(Bomberman(), QLearning(generations=1, training_games=5, test_games=2)), "é")
    taken = []
    launch(run, lambda run: taken.append(standby.hand_over(run)) or True)
    eventually(lambda: run.status().state == "finished", seconds=180)
    assert taken == [True]
    assert not standby.hand_over(run)
