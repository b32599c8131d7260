import numpy as np
import pytest

from game.catalog import read_settings
from game.core.batch import GameBatch
from game.options.errors import UserError
from game.snake.drawing import spine
from game.snake.settings import Snake
from game.snake.state import Tile

from boards import played
from commands import refusal, report

SMALL = "######## #......# #.1....# #..##..# ########"
SHIPPED = Snake().shipped_maps()[1:]


def typed(text, **others):
    return Snake(map="|".join(text.split()), **others)


def test_a_typed_maze_has_its_own_walls_and_starts_the_snake_down_the_longest_road():
    settings = typed(SMALL)
    state = GameBatch.seeded(settings, [0]).states[0]
    assert (state["tile"][:5, :8] == Tile.WALL).tolist() == [[tile == "#" for tile in row] for row in SMALL.split()]
    assert (str(settings.size), spine(state).tolist()) == ("8x5", [[1, 2], [2, 2]])
    assert read_settings(settings.stored()) == settings


def test_a_maze_is_read_from_a_file_with_any_line_ends(tmp_path):
    (tmp_path / "mine.txt").write_bytes(SMALL.replace(" ", "\r\n").encode())
    assert report("eval snake --player scripted --games 20 --map", tmp_path / "mine.txt")["fill"] > 0.5
    assert "at least 12x8" in refusal("eval snake --player scripted --rules duel --map", tmp_path / "mine.txt")


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("######## #....... #.1....# #......# ########", "line 2: A maze needs a border"),
        ("######## #......# #......# #......# ########", "no start"),
        ("######## #1.....# #......# #......# ########", "line 2: Start 1 needs floor"),
        ("######## #.1....# #......# #...1..# ########", "line 4: There is more than one start 1"),
        ("######## #.1....# #......# #...3..# ########", "no start 2"),
        ("######## #.1....# ######## #...2..# ########", "No way leads"),
        ("######## #.1....# #......# #....2.# ########", "chequerboard"),
        ("######## #.1.2..# #......# #......# ########", "too close"),
    ],
)
def test_a_faulty_maze_is_refused_with_its_line_and_the_reason(text, reason):
    with pytest.raises(UserError, match=reason):
        typed(text)


@pytest.mark.parametrize("name", SHIPPED)
def test_a_shipped_maze_is_the_same_from_every_corner_and_plays_alone_or_as_a_duel(name):
    walls = np.array([[tile == "#" for tile in row] for row in Snake(map=name).map.rows])
    assert (walls == walls[::-1]).all()
    assert (walls == walls[:, ::-1]).all()
    assert played(Snake(map=name), 0, turns=100).score(0) > 5
    assert played(Snake(map=name, rules="duel", seats=4), 0).over


def test_there_are_shipped_mazes():
    assert len(SHIPPED) >= 3


def test_a_duel_needs_a_start_for_each_seat():
    two_starts = Snake(map="rings").map.replace("3", ".").replace("4", ".")
    assert Snake(map=two_starts, rules="duel").seating(4).seats == 2
    with pytest.raises(UserError, match="starts for 2, not for 3"):
        Snake(map=two_starts, rules="duel", seats=3)
