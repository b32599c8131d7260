"""A teacher's commands on a class's scores. Scripts stand in for the pupils, in the benchmark's own scratch folder."""

from collections.abc import Iterator

from ai.bench import Timing
from ai.bench.starting import MAIN, seconds_to_run
from game.core.players import Script
from game.scores.saving import Saver, set_session
from game.scores.store import RecordedSet, Scores
from game.session.conditions import Conditions
from game.session.session import Session
from game.snake.settings import Snake
from game.storage.folders import saves

CLASS_SIZES = (30, 300)
GAMES_EACH = 10


def play_by_script(scores: Scores, recorded: RecordedSet, script: str, games: int) -> list[int]:
    """Plays and saves the set's next games, and returns their scores."""
    session = Session(set_session(recorded))
    saver = Saver(session, scores, recorded)
    players = [Script(session.spec.settings, script), *session.players[1:]]
    made: list[int] = []
    for _ in range(games):
        if made:
            session.next_game()
        saver.begin()
        while not session.match.over:
            session.match.play(session.match.choices(players, {}))
        saver.save()
        made.append(session.match.score(0))
    return made


def classroom() -> Iterator[Timing]:
    scores = Scores()
    conditions = Conditions.measured(Snake(), "normal")
    for pupils in CLASS_SIZES:
        for number in range(len(scores.sets()), pupils):
            recorded = scores.open_set(scores.person(f"script {number}"), "novice", conditions, GAMES_EACH)
            play_by_script(scores, recorded, "dodger", GAMES_EACH)
        folder = saves() / f"class-of-{pupils}"
        folder.mkdir()
        arguments = {
            "baseline show": ["snake"],
            "baseline report": ["snake", "--out", str(folder / "class.html")],
            "baseline export": [str(folder / "games.npz")],
            "train snake --learner imitation": [],
        }
        for command, rest in arguments.items():
            seconds = seconds_to_run(MAIN, *command.split(), *rest, times=1)
            yield Timing(f"fusefang {command}, with {pupils} pupils", seconds, "s")
        seconds = seconds_to_run(MAIN, "baseline", "merge", str(scores.path), times=1, FUSEFANG_SAVES=str(folder))
        yield Timing(f"fusefang baseline merge, with {pupils} pupils", seconds, "s")
