"""Fills a saves folder, and knows the way to every screen."""

import dataclasses
import functools

from ai.agents.registry import PlayerRegistry
from ai.bench.classroom import play_by_script
from game.bomberman.settings import Bomberman
from game.core.players import Script
from game.scores.saving import Saver
from game.scores.store import Scores
from game.session.conditions import Conditions
from game.session.ladder import ladder_session, rungs
from game.session.session import Session
from game.snake.settings import Snake
from game.ui.screens import lobby
from game.ui.screens.set_result import SetResult

from commands import TINY_PPO, TINY_QLEARNING, report

SMALL = Conditions.measured(Snake("6x5"), "normal")


def record(scores, name, script="dodger", level="novice", conditions=SMALL, games=3, stop_after=None):
    """A script stands in for the person. Returns its scores."""
    recorded = scores.open_set(scores.person(name), level, conditions, games)
    return play_by_script(scores, recorded, script, stop_after or recorded.size - recorded.begun)


def win_first_rung(scores, name):
    """A script stands in for the person. Returns the session."""
    registry = PlayerRegistry()
    spec = ladder_session(registry, rungs(registry, Bomberman)[0], name)
    session = Session(dataclasses.replace(spec, seed=1))
    players = [Script(spec.settings, "scripted"), *session.players[1:]]
    while not session.match.over:
        session.match.play(session.match.choices(players, {}))
    assert session.match.winners() == [0]
    Saver(session, scores).save()
    return session


def _lose_a_match(person):
    person.screen.countdown = 0
    person.press("space")
    person.until(lambda: person.where == "Result" or person.screen.update(0.2), each=0)
    person.wait(0.4, each=0.2)


def _start_set(person):
    if person.where == "Briefing":  # a set that cannot be saved is not begun
        person.click("start")


def _open_set_result(person):
    for recorded in Scores().sets()[-1:]:
        person.open(functools.partial(SetResult, recorded=recorded))
        person.catch_up()


def furnish():
    """Two runs, a saved bot, and two people's sets, of which one is left part way."""
    report(f"train {TINY_QLEARNING} --name thesis")
    report(f"train snake --size 6x5 {TINY_PPO} --name snake")
    report("bot snake kept")
    record(Scores(), "Ana")
    record(Scores(), "Zoë", level="experienced", stop_after=2)


def _choose_rules(rules, person):
    if person.screen.settings.rules != rules:
        person.click("Rules")


SHORT_CUTS = {
    "<lose>": _lose_a_match,
    "<set>": _open_set_result,
    "<start>": _start_set,
    "<duel>": functools.partial(_choose_rules, "duel"),
    "<solo>": functools.partial(_choose_rules, "solo"),
}
# From Home: keys to press, in brackets spots to click, and short cuts past the playing of games.
WAYS = {
    "Home": "",
    "Commands": "f1",
    "Lobby": "p",
    "Lobby for a duel": "p [Game] <duel>",
    "Lobby for a race": "p [Game] <solo>",
    "Ladder": "p l",
    "Snake's ladder": "p l [Game]",
    "MapEditor": "p m",
    "The editor with a maze": "p [Game] m",
    "BotTest": "p m b",
    "Play": "p [Start]",
    "Bomberman": "b h v",
    "Snake": "s h",
    "Paused": "b esc",
    "Train": "t",
    "RunForm": "t a",
    "Rewards": "t e",
    "Snake's rewards": "t [Game] e",
    "Guided": "t g",
    "A race": "t r",
    "A run's menu": "t [run_snake]",
    "Renaming": "t [run_snake] r",
    "Keyboard": "t [Name] [spell_Name]",
    "Watch": "t w",
    "Watch as in training": "t [run_thesis] w e v v",
    "Watch's commands": "t w f1",
    "Wall": "t w w",
    "Wall by age": "t w w a",
    "Network": "t w i",
    "Details": "t w d h",
    "SideBySide": "t w s",
    "Compare": "t c",
    "Baselines": "l",
    "High scores": "l [page]",
    "People": "l [page] [page]",
    "Exporting": "l e",
    "Reporting": "l p",
    "Merge": "l m",
    "Teach": "l t",
    "Record": "l r",
    "Briefing": "l r [Begin]",
    "SetPlay": "l r [Begin] <start>",
    "SetResult": "<set>",
    "Replays": "r",
    "ReplayScreen": "r enter",
    "Result": "b <lose>",
    "LastSeconds": "b <lose> f",
    "Settings": "o",
    "A new key": "o [bomb_0]",  # last, since random input here changes the keys that the other ways need
}


def go_to(person, screen):
    while len(person.window.stack) > 1:
        person.window.pop()
    lobby.MEMORIES.clear()
    person.settle()
    for step in WAYS[screen].split():
        if step in SHORT_CUTS:
            SHORT_CUTS[step](person)
        elif step.startswith("["):
            person.click(step.strip("[]").replace("_", " "))
        else:
            person.press(step)
