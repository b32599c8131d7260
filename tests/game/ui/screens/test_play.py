import csv
import dataclasses
import json

import pygame
import pytest

from game.bomberman.drawing import cells, coming_blasts
from game.bomberman.settings import Bomberman
from game.core.players import Script
from game.scores.store import Scores, set_seeds
from game.session.conditions import Conditions
from game.session.match import Match
from game.session.pace import TURN_BY_TURN
from game.session.rerunning import rerun
from game.session.session import Seat, casual_session, measured_session
from game.snake.settings import Snake
from game.ui.screens.play import Play, quick_game
from game.ui.screens.replay_screen import ReplayScreen

from boards import played
from driver import Person, key_event
from fixtures import go_to


def start(person, kind, names, **asked):
    play = person.start_game(kind, names, **asked)
    return play, play.session.match


def turns(person, match, count):
    end = match.turn + count
    person.until(lambda: match.turn >= end)


def test_a_race_against_a_trained_bot_is_saved_and_one_key_is_a_rematch(person):
    play = person.open(lambda window: quick_game(window, Snake, {"rules": "solo"}, seed=1))
    assert (str(play.spec.settings), play.session.match.setup.names) == (
        "Snake · 24×16, dense maze",
        ("Player", "easy"),
    )
    person.wait(1)
    person.press("right")
    assert play.session.match.turn == 0  # the countdown
    person.until(lambda: not play.loop.people_playing)
    (game,) = Scores().recent(5)  # at once, while the bot plays on
    person.finish_game()
    assert (game.person.name, game.ending, game.kind) == ("Player", "wall", "casual")
    assert rerun(Scores().replay(game.id)).record == play.session.match.record
    person.press("r")
    assert (person.where, play.session.match.turn) == ("Play", 0)


def test_a_key_moves_the_player_within_150_ms_wherever_in_a_turn_it_falls(person):
    _, match = start(person, Bomberman, ["human", "wait"])
    for frames in range(9):
        person.wait(frames / 60, each=1 / 60)
        before = int(match.batch.x[0, 0])
        person.press("a" if before else "d")
        person.wait(8 / 60, each=1 / 60)  # and one more frame to show it
        assert match.batch.x[0, 0] == 1 - before


def test_keys_go_by_position_on_any_layout(person):
    _, match = start(person, Snake, ["human"], maze="none")
    person.send(key_event(pygame.KEYDOWN, "w", key=pygame.K_z, unicode="z"))
    turns(person, match, 1)
    assert match.batch.states["heading"][0, 0] == Snake.actions.index("up")


def test_four_people_share_keys_and_gamepads_and_the_game_goes_on_to_the_last_survivor(person):
    _, match = start(person, Bomberman, ["human"] * 4, rules="thesis")
    person.pad("X", instance=70)  # plugged in first, so the first person's
    person.send(
        pygame.Event(pygame.CONTROLLERAXISMOTION, instance_id=70, axis=pygame.CONTROLLER_AXIS_LEFTX, value=30_000)
    )
    person.press("up", "j", "kp_8")
    turns(person, match, 1)
    assert list(zip(match.batch.x[0], match.batch.y[0], strict=True)) == [(1, 0), (0, 5), (5, 0), (6, 5)]
    person.pad("A", instance=70)
    turns(person, match, 7)
    assert (match.playing(0), match.over) == (False, False)
    person.press("enter", "o")
    person.finish_game()
    assert person.screen.title == "Player 4 wins"
    assert sorted(game.ending for game in Scores().recent(9)) == ["own bomb"] * 3 + ["won"]


@pytest.mark.parametrize(
    "event", [pygame.Event(pygame.WINDOWFOCUSLOST), pygame.Event(pygame.CONTROLLERDEVICEREMOVED, instance_id=0)]
)
def test_the_game_pauses_when_the_focus_or_a_gamepad_is_lost(person, event):
    _, match = start(person, Bomberman, ["human", "wait"])
    person.send(event)
    turn = match.turn
    person.wait(2)
    assert (person.screen.title, match.turn) == ("Paused", turn)
    person.press("esc")
    turns(person, match, 1)


def test_a_match_goes_to_the_chosen_number_of_wins(person):
    play, _ = start(person, Bomberman, ["human", "wait"])
    for title, key in (("wait wins the round", "n"), ("wait wins the match", "r")):
        person.until(lambda: play.countdown <= 0)
        person.press("space")
        person.finish_game()
        assert person.screen.title == title
        person.press(key)
    assert play.session.wins == [0, 0]


def test_one_key_shows_each_seats_heatmaps_in_turn(person):
    play, _ = start(person, Bomberman, ["human", "paper"], rules="thesis")
    seen = []
    for _ in range(5):
        person.press("h")
        seen.append(play.watched)
        if play.snapshot:
            assert (play.snapshot.seat, [part.shape for part in play.snapshot.parts]) == (play.watched, [(7, 7)] * 4)
    assert seen == [1, 2, 3, 0, None]


def test_a_race_offers_only_boards_that_its_bot_can_play(person):
    go_to(person, "Lobby for a race")
    lobby = person.screen
    sizes = set()
    while lobby.settings.size != (12, 8):
        person.click("Size", across=0.1)
    while lobby.seats[1] != "paper":
        person.click("seat 1", across=0.1)
    for _ in range(6):
        person.click("Size")
        sizes.add(lobby.settings.board())
    assert sizes == {"6x5", "8x7", "9x8", "12x8"}


def test_a_whole_set_played_by_keys_has_the_same_scores_in_the_database_the_csv_and_the_replays(person, saves):
    person.press("l", "r")
    person.type("Zoë")
    person.click("Game")
    for name in ("Size",) * 3 + ("Speed",) * 2:
        person.click(name, across=0.1)
    person.click("Begin")
    assert person.where == "Briefing"
    person.press("enter", "right")
    person.finish_game()
    assert Scores().count() == 0  # practice
    person.press("esc", "enter")
    play = person.screen
    made = []
    assert (play.spec.pace, [command.key for command in play.commands()]) == ("turn by turn", ["Esc"])
    for _ in range(10):
        match = play.session.match
        person.wait(0.5, each=0.25)
        assert match.turn == 0  # it waits for the person
        while not match.over:
            action = Script(match.settings, "dodger").act(match.view(0))[0]
            person.press(Snake.actions[action])
            person.wait(0.25, each=0.25)
        made.append(match.score(0))
        person.finish_game()
        person.press("enter")
    result = person.screen
    person.catch_up()
    assert (person.where, result.person.mean) == ("SetResult", pytest.approx(sum(made) / 10))
    assert result.person.interval[0] < result.person.mean < result.person.interval[1]
    ahead = sum(bot.mean > result.person.mean for bot in result.bots.ready())
    assert result.place().startswith(f"Place {ahead + 1} of {len(result.bots.ready()) + 1}")
    assert all("aids" in bot.note for bot in result.bots.ready() if bot.name != "scripted")
    assert result.person.practice_games == 1
    person.press("esc", "e")
    person.answer("A spreadsheet, a row for each game (.csv)")
    person.press("esc")
    assert (person.where, person.screen.persons[0].mean) == ("Baselines", pytest.approx(sum(made) / 10))
    games = Scores().recent(20)[::-1]
    with next((saves / "exports").iterdir()).open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert made == [game.score for game in games] == [int(row["score"]) for row in rows]
    assert made == [rerun(Scores().replay(game.id)).score(0) for game in games]
    assert [int(row["seed"]) for row in rows] == set_seeds(10)
    assert len(set(made)) > 3


def test_a_replay_is_stepped_scrubbed_judged_and_taken_over(person):
    replay = played(Bomberman(), 3).replay()
    screen = person.open(lambda window: ReplayScreen(window, replay))
    person.press("space", ".", ".", ".", ",")
    assert screen.cursor.match.turn == 2
    person.click("turn", across=0.5)
    assert abs(screen.cursor.match.turn - len(replay.actions) / 2) <= 1
    person.until(lambda: screen.disagreements)
    person.click("turn", across=0.001)
    person.press("d")
    turn = screen.cursor.match.turn
    assert turn in screen.disagreements
    assert screen.snapshot.output.values[0].argmax() != replay.actions[turn, 0]
    person.press("t")
    assert person.screen.session.match.record == replay.actions[:turn].tobytes()
    person.finish_game()
    assert [game.kind for game in Scores().recent(5)] == ["takeover"]


def test_a_person_is_removed_only_after_a_confirmation(person):
    someone = Scores().person("Ana")
    person.press("l")
    person.click("page", across=0.1)
    person.click(f"remove {someone.id}")
    person.press("enter")
    assert Scores().people() == [someone]
    person.click(f"remove {someone.id}")
    person.answer("Remove")
    assert Scores().people() == []


def test_a_game_that_cannot_be_saved_says_so_and_can_be_saved_again(person, saves):
    saves.mkdir(exist_ok=True)
    (saves / "scores.db").write_text("not a database " * 20)
    start(person, Snake, ["human"])
    person.press("right")
    person.finish_game()
    assert person.screen.text.startswith("Not saved. The score database")
    (saves / "scores.db").unlink()
    person.press("s")
    assert Scores().count() == 1


def test_a_gamepad_alone_reaches_a_screens_commands(person):
    person.pad("DPAD_DOWN", "DPAD_DOWN", "DPAD_DOWN", "DPAD_DOWN", "A")
    assert person.where == "Baselines"
    person.pad("Y", "A")
    assert person.where == "Record"
    person.pad("B", "B")
    assert person.where == "Home"


def test_a_rebound_key_is_kept_and_never_does_two_things(person, saves):
    person.press("o")
    person.click("bomb 0")
    person.press("w", "esc")
    keys = json.loads((saves / "settings.json").read_text())["settings"]["keys"][0]
    assert (keys["bomb"], keys["up"]) == (pygame.KSCAN_W, pygame.KSCAN_SPACE)


def test_damaged_settings_are_named_and_left_and_there_is_no_need_for_a_sound_device(saves, monkeypatch):
    saves.mkdir()
    (saves / "settings.json").write_text("{")
    monkeypatch.setenv("SDL_AUDIODRIVER", "none-such")
    pygame.mixer.quit()
    someone = Person()
    someone.window.speaker.open()
    assert "settings.json is damaged" in someone.window.message
    someone.press("o")
    assert (someone.where, pygame.mixer.get_init()) == ("SettingsScreen", None)
    someone.window.close()
    assert (saves / "settings.json").read_text() == "{"


class Ambusher:
    """It waits, bombs where it stands, and steps round a corner."""

    def act(self, view):
        plan = {40: "bomb", 41: "down", 42: "down", 43: "right"}
        return [Bomberman.actions.index(plan.get(view.moment(0).turn, "wait"))]


def test_a_loss_names_the_killer_and_its_last_five_seconds_can_be_watched_and_tried_again(person):
    settings = Bomberman(rules="arcade", seats=2, map="1.2..|.#.#.|.....|.#.#.|.....")
    play = person.open(lambda window: Play(window, casual_session(settings, [Seat("Ana"), Seat("Rex", Ambusher())])))
    match = play.session.match
    person.until(lambda: match.over or play.update(0.2), each=0)
    person.finish_game()
    assert person.screen.news == "Knocked out by Rex"
    person.press("f")
    again = person.screen
    assert match.turn - again.start.turn == round(5 * match.settings.pace)
    person.until(lambda: again.stage.match.over, each=0.25)
    assert again.stage.match.record == match.record
    person.press("t")
    assert (person.screen.spec.kind, person.screen.session.match.record) == ("takeover", again.start.record)


def test_keys_that_are_still_being_hammered_do_not_answer_the_result_and_leaving_a_game_asks_first(person):
    play, match = start(person, Bomberman, ["human", "wait"])
    person.press("esc", "q")
    assert person.screen.title == "Leave this game?"
    person.press("esc")
    person.until(lambda: play.countdown <= 0)
    person.press("space")
    person.until(lambda: match.over, each=0.1)
    for _ in range(8):
        person.press("w", "space", "enter")
        person.wait(0.2, each=0.1)
    assert (person.where, play.session.match) == ("Result", match)


def test_play_remembers_each_games_set_up(person):
    person.press("p")
    for name in ("Map", "Speed", "seat 2", "Wins needed"):
        person.click(name)
    chosen = dataclasses.replace(person.screen.choices, seats=list(person.screen.seats))
    assert (chosen.pace, chosen.settings.map_name != Bomberman(rules="arcade").map_name) == ("fast", True)
    person.click("Game")
    person.click("Game")
    person.click("Start")
    assert person.screen.spec.settings == chosen.settings
    person.press("esc", "q")
    person.answer("Leave")
    person.press("esc", "p")
    assert person.screen.choices == chosen


def test_a_map_that_is_dropped_or_named_plays_and_a_bad_one_is_refused_by_its_line(person, tmp_path):
    path = tmp_path / "Yard.txt"
    path.write_text("look: ice\n1....\n.#x#.\n.x.x.\n.#x#.\n....2\n")
    person.send(pygame.Event(pygame.DROPFILE, file=str(path)))
    person.click("Start")
    assert (person.screen.spec.settings.map_name, person.screen.stage.scenes[0].look.name) == ("Yard", "ice")
    play, _ = start(person, Bomberman, None, map=str(path))
    assert (play.spec.settings.map_name, len(play.spec.seats)) == ("Yard", 2)
    go_to(person, "Lobby")
    path.write_text("1....\n.#!#.\n")
    person.send(pygame.Event(pygame.DROPFILE, file=str(path)))
    assert "line 2" in person.window.message


def test_two_people_are_told_who_is_ready_and_a_paused_race_gives_the_races_rules(person):
    play, _ = start(person, Snake, ["human", "human"], rules="solo")
    assert play.prompt("keyboard") == "Waiting for Player and Player 2"
    person.press("w")
    assert (play.prompt("keyboard"), play.card_notes("keyboard")[0]) == ("Waiting for Player 2", "Ready")
    person.press("esc")
    rules = " ".join(person.screen.rules)
    assert "higher score after 500 steps wins" in rules
    assert "Fill the whole board" not in rules


@pytest.mark.parametrize("kind", ["casual", "practice"])
def test_turn_by_turn_spent_flames_go_out_and_only_casual_games_have_hints(person, kind):
    spec = measured_session("Ana", Conditions.measured(Bomberman(), TURN_BY_TURN), "practice")
    if kind == "casual":
        spec = casual_session(spec.settings, spec.seats, pace=TURN_BY_TURN)
    play = person.open(lambda window: Play(window, dataclasses.replace(spec, seed=1)))
    state = play.session.match.batch.states[0]
    assert play.stage.hints == (kind == "casual")
    while not state["fire"].any():
        person.press("q")
        person.wait(0.4, each=0.2)
    assert play.stage.scenes[0].lit
    person.wait(0.6, each=0.2)
    assert (state["fire"].any(), play.stage.scenes[0].lit) == (True, {})


def test_the_hints_say_when_and_where_the_bombs_will_go_off():
    for settings in (Bomberman(), Bomberman(rules="arcade")):
        replay = played(settings, 5).replay()
        match = Match(replay.setup)
        burned = 0
        for actions in replay.actions[: match.batch.states[0]["rules"]["sudden_death"]]:
            before = match.batch.states.copy()[0]
            _, burns = coming_blasts(before)
            match.play(actions)
            state = match.batch.states[0]
            if not (before["slide"].any() or state["slide"].any()):
                due = {cell for cell, turns in burns.items() if turns == 1}
                fresh = set(cells(state["fire"] == state["rules"]["fire"]))
                assert due <= fresh
                assert due == fresh or not state["rules"]["simultaneous"]  # in turn, a blast reaches past a crate
                burned += len(due)
        assert burned > 20
