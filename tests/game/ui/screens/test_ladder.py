import pytest

from game.core.players import Script
from game.scores.store import Scores
from game.session.coaching import LAST_LESSON
from game.ui.screens import hud

from fixtures import win_first_rung

CONTROLS = {"move": "Keys", "bomb": "Space"}


def play_by_script(person, script):
    """Returns what the coach said."""
    play = person.screen
    match = play.session.match
    players = [Script(match.settings, script), *play.session.players[1:]]
    said = []
    while match.playing(0):
        said.append(play.coach.advice(CONTROLS))
        play._play_turn(match.choices(players, {}))
    play.session.count_win()
    play.save()
    play.countdown = 0
    person.finish_game()
    return list(dict.fromkeys(said))


def test_b_teaches_the_controls_celebrates_the_win_and_goes_on_from_there(person, monkeypatch):
    monkeypatch.setattr("game.session.session.fresh_seed", lambda: 1)
    person.press("b")
    play = person.screen
    said = play_by_script(person, "scripted")
    assert said[0] == "Keys: move. Try it!"
    assert "Space drops a bomb" in said[1]
    assert said[-1] == LAST_LESSON
    result = person.screen
    assert (result.title, result.goals[0].met) == ("You win", True)
    assert result.answers[0].label == f"Next: {play.ladder[1].title}"
    person.press("n")
    assert (person.screen.rung.number, person.screen.coach, len(person.window.stack)) == (2, None, 2)
    person.press("esc", "q")
    person.answer("Leave")
    person.until(lambda: person.screen.summaries)
    assert next(iter(person.screen.summaries.values())).startswith("Match 2 of 13")
    person.press("b")
    assert person.screen.rung.number == 2


def test_the_ladder_opens_only_the_match_after_the_highest_win_for_whoever_is_playing(person):
    win_first_rung(Scores(), "Player")
    person.press("p", "l")
    second, third = person.screen.ladder[1:3]
    person.click(third.id)
    assert (person.where, person.window.message) == ("Ladder", "Win match 2 first.")
    person.click(second.id)
    assert person.screen.spec.rung == second.id
    person.press("esc", "l")
    person.answer("Leave")
    person.press("c")
    person.type("Bo")
    person.press("enter")
    person.click(second.id)
    assert (person.where, person.window.message) == ("Ladder", "Win match 1 first.")


def test_renaming_the_person_who_is_playing_keeps_their_place(person):
    win_first_rung(Scores(), "Player")
    person.press("l")
    person.click("page", across=0.1)
    person.click(f"rename {Scores().person('Player').id}")
    person.type("Ana")
    person.press("enter", "esc", "b")
    assert (person.screen.spec.seats[0].name, person.screen.rung.number) == ("Ana", 2)


def test_a_second_game_shows_the_best_so_far_and_a_clock_that_counts_down(person):
    best = win_first_rung(Scores(), "Player").match.score(0)
    person.press("p", "l")
    person.click(person.screen.ladder[0].id)
    play = person.screen
    assert play.best == best
    person.until(lambda: play.session.match.turn == 8, each=0.1)
    rules = play.session.match.batch.states[0]["rules"]
    assert hud.turns_left(play.loop, play.stage) == (rules["bell"] or rules["sudden_death"]) - 8


def test_a_first_press_into_the_wall_does_not_lose_a_duel(person):
    person.press("s")
    play = person.screen
    play.countdown = 0
    _, y = play.session.match.position(0)
    person.press("up" if y == 1 else "down")
    person.wait(1, each=0.25)
    assert (play.session.match.turn, play.prompt("keyboard")) == (0, "Your move")


@pytest.mark.parametrize("key", ["b", "s"])
def test_a_lost_match_can_be_tried_again(person, key):
    person.press(key)
    play = person.screen
    play.countdown = 0
    person.press("space" if key == "b" else "up")
    person.until(lambda: not play.session.match.playing(0) or play.loop.waits_for_people, each=0.2)
    if play.loop.waits_for_people:
        person.press("down")
    person.finish_game()
    assert person.screen.news
    person.press("r")
    assert (person.screen, play.session.match.turn) == (play, 0)
