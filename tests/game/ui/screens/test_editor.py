"""The map editor, used by real events."""

import pygame
import pytest

from game.bomberman.settings import Bomberman
from game.ui.screens.editor import library, trials

from commands import report
from driver import key_event

FORM = Bomberman.map_format


@pytest.fixture
def editor(person):
    person.press("p", "m")
    return person.screen


def drag(person, start, end, button=pygame.BUTTON_LEFT):
    grid = person.screen.grid
    person.mouse(grid.centre(*start), pygame.MOUSEBUTTONDOWN, button=button)
    person.point_at(grid.centre(*end))
    person.mouse(grid.centre(*end), pygame.MOUSEBUTTONUP, button=button)


def save_as(person, name):
    person.press("s")
    person.type(name)
    person.press("enter")


def test_a_drag_draws_an_unbroken_line_which_is_undone_at_once(person, editor):
    person.click("tile x")
    drag(person, (2, 3), (8, 3))
    drag(person, (4, 3), (5, 3), pygame.BUTTON_RIGHT)
    assert editor.sketch.rows[3] == "..xx..xxx...."
    person.press("z")
    assert editor.sketch.rows[3] == "..xxxxxxx...."
    person.press("z")
    assert not editor.is_changed


def test_a_dragged_start_clears_nothing_on_its_way(person, editor):
    drag(person, (4, 3), (6, 3))
    person.click("tile 1")
    drag(person, (4, 3), (8, 3))
    assert editor.sketch.rows[3] == "....###.1...."


def test_keys_alone_draw_a_mirrored_line_and_leave_the_board_at_its_edge(person, editor):
    person.press("m", "left")
    person.send(key_event(pygame.KEYDOWN, "space"))
    person.press("left", "left")
    person.send(key_event(pygame.KEYUP, "space"))
    person.press("backspace", "left", "left", "left")
    assert (editor.sketch.rows[5], editor.focus.name) == ("....##.##....", "board")
    person.press("left")
    assert editor.focus.name != "board"


def test_a_gamepad_alone_draws_and_saves_and_the_lobby_takes_the_map(person, editor):
    person.pad("RIGHTSHOULDER", "A", "DPAD_RIGHT", "A", "DPAD_RIGHT", "A", "X")
    assert editor.sketch.rows[5] == "......xx....."
    person.pad("Y", "DPAD_RIGHT", "DPAD_DOWN", "A")
    assert person.screen.title == "Save the map"
    person.pad("DPAD_DOWN", "A", "B")
    assert (person.where, person.screen.settings.map_name) == ("Lobby", "My map 1")


def test_a_map_with_a_fault_says_why_and_cannot_be_played(person, editor):
    drag(person, (5, 0), (5, 10))
    assert editor.fault() == ("Walls cut player 3 off from player 1.", 0)
    person.press("p")
    assert (person.where, person.window.message) == ("MapEditor", editor.fault().reason)


def test_another_map_is_replaced_only_after_asking(person, editor):
    save_as(person, "Den")
    kept = editor.path.read_text("utf-8")
    person.press("n", "enter", "space")
    save_as(person, "DEN")
    assert person.screen.title == "Replace Den?"
    person.press("enter")
    assert [path.read_text("utf-8") for path in library.saved_paths(FORM)] == [kept]
    save_as(person, "DEN")
    person.answer("Replace it")
    assert ["#" in path.read_text("utf-8") for path in library.saved_paths(FORM)] == [True]


def test_leaving_asks_first_and_closing_the_window_keeps_the_drawing(person, editor):
    person.press("space", "esc", "enter")
    assert person.screen is editor
    person.press("esc")
    person.answer("Lose them")
    assert (person.where, library.saved_paths(FORM)) == ("Lobby", [])
    person.press("m", "space")
    person.window.pop()
    assert [path.stem for path in library.saved_paths(FORM)] == ["Unsaved map 1"]


def test_a_changed_shipped_map_is_played_under_another_name(person, editor):
    person.press("o")
    person.answer("Rink (shipped)")
    assert editor.game().map == FORM.shipped["rink"]
    person.press("space", "p")
    played = person.screen.session.match.settings
    assert (played.map_name, played.map.rows) == ("Unsaved map", list(editor.sketch.rows))


def test_a_saved_maze_is_trained_on_and_offered_in_the_training_form(person, editor):
    person.press("n")
    person.answer("Snake")
    save_as(person, "Den")
    person.press("t")
    draft = person.screen.draft
    assert draft.plan().settings == editor.game()
    person.click("Map")
    assert draft.settings.map_name != "Den"
    person.click("Map", 0.1)
    assert draft.settings.map_name == "Den"


def test_a_baseline_can_be_recorded_on_a_saved_map(person, editor):
    save_as(person, "Den")
    person.press("esc", "esc", "l", "r")
    person.click("Rules")
    person.click("Map", 0.1)
    person.click("Begin")
    assert person.screen.recorded.conditions.settings == editor.game()


def test_a_bots_test_on_a_map_is_what_eval_reports(person, editor, monkeypatch):
    monkeypatch.setattr(trials, "GAMES", 4)
    save_as(person, "Den")
    person.press("b")
    person.screen.focus.scrolls["players"].first = list(person.screen.abouts).index("dodger")
    person.settle()
    person.click("test dodger")
    points = report("eval bomberman --rules arcade --player dodger --games 4 --map", editor.path)["points"]
    assert person.screen.trials["dodger"].on_map[1].mean == trials.figure(points)
    assert person.screen.abouts["dodger"] == "a hand-written script"
    person.click("watch dodger")
    assert person.screen.session.match.settings == editor.game()
