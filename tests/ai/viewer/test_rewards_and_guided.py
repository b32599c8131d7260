"""Rewards and senses in the form, and the guided experiments' screen."""

import pytest

from ai.learners.registry import LEARNERS, learners_for
from ai.training.launcher import train
from ai.training.run_folder import all_runs
from ai.viewer.draft import Draft
from ai.viewer.rewards import shaping
from game.bomberman.settings import Bomberman
from game.snake.settings import Snake

GAMES = (Bomberman(), Bomberman(rules="arcade"), Snake(), Snake(rules="duel"))


@pytest.mark.parametrize(("settings", "learner"), [(game, name) for game in GAMES for name in learners_for(game)])
def test_every_learner_takes_each_weight_and_tick_and_putting_them_back_leaves_no_change(settings, learner):
    draft = Draft(settings, LEARNERS[learner])
    usual = shaping.weights(draft)
    for event in settings.events:
        shaping.set_weight(draft, event, 7)
        assert shaping.weights(draft) == usual | {event: 7}
        assert draft.config().reward_weights(settings)[event] == 7
        shaping.set_weight(draft, event, usual[event])
    for channel in shaping.channels(draft):
        shaping.toggle(draft, channel.name)
        assert draft.config().hide == (channel.name,)
        shaping.toggle(draft, channel.name)
    assert draft.changes == {}


def test_sliders_start_at_the_learners_own_shaping():
    weights = shaping.weights(Draft(Snake()))
    assert (weights["apple"], weights["golden"], weights["step"]) == (1, 1, -0.01)


def test_other_rules_drop_the_weights_and_another_encoding_drops_channels_that_it_lacks():
    draft = Draft(Snake())
    shaping.set_weight(draft, "death", -1)
    for channel in ("food", "body ahead"):
        shaping.toggle(draft, channel)
    draft.choose_settings(Snake("8x7"))
    draft.change("encoding", "rich")
    assert (shaping.weights(draft)["death"], shaping.hidden(draft)) == (-1, ("food",))
    draft.choose_settings(Bomberman())
    assert not shaping.is_changed(draft)


def test_the_sliders_and_ticks_reach_the_run(person, monkeypatch):
    monkeypatch.setattr("ai.viewer.draft.launch", lambda run, hand_over: None)
    person.press("t")
    person.click("Game")
    person.press("e")
    person.click("reward apple")
    person.press("left", "left")
    person.click("sense body ahead")
    assert person.screen.flags() == '--reward apple=-0.02 --hide "body ahead"'
    person.press("s")
    (run,) = all_runs()
    assert (run.plan().config.reward_weights(Snake())["apple"], run.plan().config.hide) == (-0.02, ("body ahead",))


def test_one_key_races_an_experiment_and_the_answer_comes_from_its_runs(person, monkeypatch):
    from ai.experiments.guided.questions import EXPERIMENTS

    for variant in EXPERIMENTS[1].variants:
        monkeypatch.setitem(variant.flags, "generations", 2)
        monkeypatch.setitem(variant.flags, "training_games", 20)
    monkeypatch.setattr("ai.viewer.guided.screen.launch", lambda run, hand_over: None)
    person.press("t", "g")
    person.click("question 2")
    person.press("r")
    person.catch_up()
    assert person.screen.progress.answer is None
    for run in all_runs():
        train(run)
    person.catch_up()
    progress = person.screen.progress
    assert "only 1 seed" in progress.answer.caution
    assert [series.name for series in progress.plot.series] == [
        "The usual learner (no aids)",
        "Blind to bombs (no aids)",
    ]
    person.click("watch 2")
    assert person.screen.feed.plan.config.hide == ("danger",)
