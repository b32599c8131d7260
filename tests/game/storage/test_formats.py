import pytest

from game.options.errors import UserError
from game.storage.formats import Format, reading_json
from game.storage.writing import write_json

FIRST = Format("note")
THIRD = Format(
    "note", (lambda note: note | {"text": note["text"] + "2"}, lambda note: note | {"text": note["text"] + "3"})
)


@pytest.mark.parametrize(("version", "text"), [(1, "23"), (2, "3"), (3, "")])
def test_a_file_goes_through_each_later_migration_in_order_and_is_not_changed(tmp_path, version, text):
    path = tmp_path / "note.json"
    write_json(path, FIRST.stamp() | {"version": version, "text": ""})
    before = path.read_bytes()
    with reading_json(path, THIRD) as note:
        assert note["text"] == text
    assert path.read_bytes() == before


@pytest.mark.parametrize(
    ("stamp", "reason"),
    [(THIRD.stamp(), "newer"), (Format("other").stamp(), "not a"), (FIRST.stamp() | {"version": 0}, "damaged")],
)
def test_a_newer_foreign_or_damaged_file_is_refused_by_name(tmp_path, stamp, reason):
    write_json(tmp_path / "note.json", stamp)
    with pytest.raises(UserError, match=f"note.json.*{reason}"), reading_json(tmp_path / "note.json", FIRST):
        pass
