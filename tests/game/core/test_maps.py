"""Maps as people type, save and store them."""

import json
import pickle

import pytest

from game.core.maps import TEXT_LIMIT, MapFormat, RowError
from game.options.errors import UserError
from game.options.fields import Size, show


def needs_a_start(rows):
    if "s" not in rows[-1]:
        raise RowError(len(rows) - 1, "No start.")


FORMAT = MapFormat(
    game="none",
    symbols={".": "floor", "#": "wall", "s": "start"},
    smallest=Size(3, 2),
    largest=Size(5, 3),
    check=needs_a_start,
    headers={"look": ("ice", "lava")},
)
CLEAN = "name: Café: two\nlook: ice\n...#\n#s..\n"


def read(tmp_path, content):
    path = tmp_path / "mine.txt"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return FORMAT.read_typed(path)


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", " \t\n\n  "),
        CLEAN.rstrip(),
        "LOOK : Ice\nName:Cafe\u0301:  two\n…#\n#S..",
    ],
)
def test_a_map_reads_the_same_however_an_editor_saved_it(tmp_path, saved):
    found = read(tmp_path, saved)
    assert found == read(tmp_path, CLEAN)
    assert found.headers == {"name": "Café: two", "look": "ice"}
    assert found.rows == ["...#", "#s.."]


def test_a_map_with_no_name_takes_its_files(tmp_path):
    assert read(tmp_path, "...\n.s.").headers == {"name": "mine"}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("look: ice\n\n...\n.z.", "line 4: 'z' in column 2 is not a tile"),
        ("...\n\n.s..", "line 3: This row has 4 tiles, and the first has 3"),
        ("lok: ice\n...\n.s.", "line 1: There is no header 'lok'. Did you mean 'look'"),
        ("look: mud\n...\n.s.", "line 1: There is no look 'mud'"),
        ("name: x\n...\n...\n...\n.s.", "line 5: The map is 3x4"),
        ("\n\n...\n...", "line 4: No start"),
        ("name: x", "no rows"),
        ("." * (TEXT_LIMIT + 1), "too big"),
        (b"\xff\xfe.\x00", "not UTF-8"),
    ],
    ids=range(9),
)
def test_a_bad_map_is_refused_with_the_line_and_the_reason(tmp_path, content, message):
    with pytest.raises(UserError, match=message):
        read(tmp_path, content)


def test_a_map_outlives_its_file(tmp_path):
    found = read(tmp_path, CLEAN)
    (tmp_path / "mine.txt").unlink()
    assert FORMAT.read_typed(show(found)) == found
    assert FORMAT.read_stored(json.loads(json.dumps(found))).rows == found.rows
    assert pickle.loads(pickle.dumps(found)).rows == found.rows


def test_what_is_stored_is_never_taken_for_a_path(tmp_path):
    read(tmp_path, CLEAN)
    with pytest.raises(UserError):
        FORMAT.read_stored(str(tmp_path / "mine.txt"))
