"""Fills a saves folder, and knows the way to every screen."""

from game.core.players import Script
from game.scores.saving import Saver, set_session
from game.scores.store import Scores
from game.session.conditions import Conditions
from game.session.session import Session
from game.snake.settings import Snake

from commands import TINY_PPO, TINY_QLEARNING, report

SMALL = Conditions.measured(Snake("6x5"), "normal")


def record(scores, name, script="dodger", level="novice", conditions=SMALL, games=3, stop_after=None):
    """A script stands in for the person. Returns its scores."""
    recorded = scores.open_set(scores.person(name), level, conditions, games)
    session = Session(set_session(recorded))
    saver = Saver(session, scores, recorded)
    players = [Script(conditions.settings, script), *session.players[1:]]
    made = []
    for _ in range(stop_after or recorded.size - recorded.begun):
        if made:
            session.next_game()
        saver.begin()
        while not session.match.over:
            session.match.play(session.match.choices(players, {}))
        saver.save()
        made.append(session.match.score(0))
    return made


def furnish():
    """Two runs, a saved bot, and two people's sets, of which one is left part way."""
    report(f"train {TINY_QLEARNING} --name thesis")
    report(f"train snake --size 6x5 {TINY_PPO} --name snake")
    report("bot snake kept")
    record(Scores(), "Ana")
    record(Scores(), "Zoë", level="experienced", stop_after=2)


# From Home: keys to press, and in brackets, spots to click.
WAYS = {
    "Home": "",
    "Commands": "f1",
    "Lobby": "p",
    "Lobby for a race": "p [Game]",
    "Bomberman": "b h v",
    "Snake": "s h",
    "Paused": "b esc",
    "Train": "t",
    "RunForm": "t a",
    "A race": "t r",
    "A run's menu": "t [run_snake]",
    "Renaming": "t [run_snake] r",
    "Keyboard": "t [Name] [spell_Name]",
    "Watch": "t w",
    "Watch as in training": "t [run_thesis] w e v v",
    "SideBySide": "t w s",
    "Compare": "t c",
    "Baselines": "l",
    "High scores": "l [page]",
    "People": "l [page] [page]",
    "Record": "l r",
    "Briefing": "l r [Begin]",
    "Replays": "r",
    "ReplayScreen": "r enter",
    "Settings": "o",
    "A new key": "o [bomb_0]",
}


def go_to(person, screen):
    while len(person.window.stack) > 1:
        person.window.pop()
    person.settle()
    for step in WAYS[screen].split():
        if step.startswith("["):
            person.click(step.strip("[]").replace("_", " "))
        else:
            person.press(step)
