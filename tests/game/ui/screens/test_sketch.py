"""Maps as they are drawn and saved, without a window."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from game.bomberman.settings import Bomberman
from game.catalog import GAMES
from game.options.errors import UserError
from game.options.fields import Size
from game.snake.settings import Snake
from game.ui.screens.editor import library
from game.ui.screens.editor.sketch import MIRRORS, Sketch, blank_map, read_unchecked

ARCADE = Bomberman(rules="arcade")


def new_sketch(kind=Bomberman):
    return Sketch(kind.map_format, blank_map(kind.map_format))


@pytest.mark.parametrize("kind", GAMES.values())
def test_a_new_map_can_be_played_under_every_rule_set_that_takes_one(kind):
    sketch = new_sketch(kind)
    games = [library.on_map(rules, sketch.as_map("New")) for rules in library.rules_with_maps(kind)]
    assert {game.map_name for game in games} == {"New"}


def test_a_mirror_repeats_tiles_and_gives_a_starts_reflections_to_the_other_players():
    sketch = new_sketch()
    sketch.resize(Size(7, 5))
    sketch.mirror = "four ways"
    sketch.paint((2, 0), "x")
    sketch.paint((1, 1), "1")
    sketch.paint((3, 2), "b")
    assert sketch.rows == ("..x.x..", ".1...3.", "...b...", ".4...2.", "..x.x..")


def test_resizing_keeps_a_mazes_border_and_starts_and_stops_at_the_limits():
    sketch = new_sketch(Snake)
    sketch.resize(Size(9, 7))
    sketch.resize(Size(11, 7))
    sketch.resize(Size(65, 7))
    assert sketch.rows == (
        "#" * 11,
        "#.........#",
        "#..1......#",
        "#.........#",
        "#......2..#",
        "#.........#",
        "#" * 11,
    )


def test_a_fault_is_the_readers_own_with_its_row():
    sketch = new_sketch(Snake)
    sketch.paint((0, 4), ".")
    assert (sketch.fault().row, "border" in str(sketch.fault())) == (4, True)


STROKES = st.lists(
    st.tuples(st.sampled_from(list(MIRRORS)), st.integers(0, 12), st.integers(0, 10), st.sampled_from(".#x?b1234")),
    max_size=12,
)


@given(STROKES)
def test_any_strokes_leave_each_start_at_most_once_and_can_be_undone_and_redone(strokes):
    sketch = new_sketch()
    first = sketch.drawing
    for mirror, x, y, symbol in strokes:
        sketch.mirror = mirror
        sketch.paint((x, y), symbol)
        sketch.end_stroke()
        assert sketch.rows[y][x] == symbol
        assert all("".join(sketch.rows).count(start) <= 1 for start in "1234")
    last = sketch.drawing
    for _ in strokes:
        sketch.undo()
    assert sketch.drawing == first
    for _ in strokes:
        sketch.redo()
    assert sketch.drawing == last


def test_a_saved_map_is_what_the_map_flag_reads_and_an_unfinished_one_opens_but_is_not_offered():
    form = ARCADE.map_format
    sketch = new_sketch()
    sketch.set_header("look", "ice")
    path = library.path_for(form, " Zoë's  den ")
    library.save(sketch, path)
    assert ARCADE.but(map=path).map == sketch.as_map("Zoë's den")
    assert library.path_for(form, "ZOË'S DEN") == path
    sketch.paint((0, 0), "#")
    unfinished = library.path_for(form, "Half")
    library.save(sketch, unfinished)
    assert Sketch(form, read_unchecked(form, unfinished)).drawing == sketch.drawing
    assert list(library.saved_maps(form).values()) == [path]


@pytest.mark.parametrize("name", ["../out", "", "con", "Rink", "classic"])
def test_a_name_that_is_unsafe_or_a_shipped_maps_is_refused(name):
    with pytest.raises(UserError):
        library.path_for(ARCADE.map_format, name)
