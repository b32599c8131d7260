import math

import pytest

from game.session.conditions import Conditions
from game.session.session import Seat, Session, casual_session, measured_session
from game.snake.settings import Snake


@pytest.mark.parametrize("rules", ["solo", "duel"])
def test_a_persons_snake_starts_with_a_second_of_room_ahead(rules):
    settings = Snake("24x16", "dense", rules)
    session = Session(casual_session(settings, [Seat("Ana"), Seat("Bo")]))
    for _ in range(20):
        session.next_game()
        for _ in range(math.ceil(settings.pace)):
            session.match.play(session.match.choices([None, None], {}))
        assert session.match.playing(0) and session.match.playing(1)


def test_the_papers_conditions_and_a_chosen_seed_are_left_alone(monkeypatch):
    monkeypatch.setattr("game.session.session.fresh_seed", lambda: 5)
    assert Session(measured_session("Ana", Conditions.measured(Snake(), "normal"), "line")).match.setup.seed == 5
    assert Session(casual_session(Snake(), [Seat("Ana")], seed=7)).match.setup.seed == 7
