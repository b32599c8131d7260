import numpy as np
import pytest

from ai.agents.networks import MLP, relu
from game.core.players import Script
from game.session.match import Match
from game.session.replay import Setup
from game.snake.settings import Snake
from game.ui.board.policy_snapshot import ARROWS, policy_snapshot


def test_turned_maps_face_up_and_the_bars_and_the_table_name_each_action_alike():
    settings = Snake()
    match = Match(Setup(settings, 1, ("a",)))
    headings = set()
    while not match.over and match.turn < 60:
        snapshot = policy_snapshot(match, 0, None, "rich")
        table = next(channel for channel in snapshot.encoding.channels if channel.rows)
        bars = [snapshot.action_name(action) for action in snapshot.actions()]
        assert tuple(bars) == snapshot.row_names(table)
        assert [name.split()[0] for name in bars] == list(table.rows)
        assert bars[1] == f"ahead {ARROWS[settings.actions[match.default_action(0)]]}"
        row, column = snapshot.cell_of(snapshot.position)
        assert snapshot.cell_ahead() == (row - 1, column)
        headings.add(snapshot.heading)
        match.play(match.choices([Script(settings, "scripted")], {}))
    assert len(headings) == 4


def test_a_units_weights_on_the_inputs_give_its_activation():
    random = np.random.default_rng(0)
    weights = {}
    for layer, shape in enumerate([(4, 6), (3, 4), (2, 3)]):
        weights[f"{layer}.weight"] = random.random(shape, np.float32)
        weights[f"{layer}.bias"] = np.zeros(shape[0], np.float32)
    network = MLP(relu, weights, None)
    inputs = random.random(6, np.float32)
    for layer, values in enumerate(network.activations(inputs)):
        assert values[1] == pytest.approx(inputs @ network.input_weights(layer, 1, inputs))
