import os
from pathlib import Path

import pytest

from game.storage import sharing
from game.storage.formats import Format, reading_json
from game.storage.writing import delete_stale_drafts, drafting, replacing, write_json


def test_a_draft_has_the_rights_of_any_other_folder(tmp_path):
    (tmp_path / "plain").mkdir()
    with drafting(tmp_path / "file") as draft:
        draft.touch()
        assert draft.parent.stat().st_mode == (tmp_path / "plain").stat().st_mode


def test_a_forbidden_folder_is_tried_once_and_the_file_is_named(tmp_path, monkeypatch):
    attempts = []

    def forbid(path, *arguments):
        attempts.append(path)
        raise PermissionError(13, "Access is denied")

    monkeypatch.setattr(os, "mkdir", forbid)
    with pytest.raises(PermissionError, match=r"note\.json"):
        write_json(tmp_path / "note.json", {})
    assert len(attempts) == 1


@pytest.mark.parametrize("method", ["read_bytes", "replace"])
def test_readers_and_writers_wait_for_a_file_that_is_briefly_held(tmp_path, monkeypatch, method):
    monkeypatch.setattr(sharing, "RETRIES", 3)
    refusals = [PermissionError(), PermissionError()]
    original = getattr(Path, method)

    def held(*arguments):
        if refusals:
            raise refusals.pop()
        return original(*arguments)

    monkeypatch.setattr(Path, method, held)
    write_json(tmp_path / "note.json", Format("note").stamp() | {"text": "whole"})
    with reading_json(tmp_path / "note.json", Format("note")) as note:
        assert (note["text"], refusals) == ("whole", [])


def test_only_drafts_that_were_left_long_ago_are_cleared(tmp_path):
    for name in (".draft-old", ".draft-new", "old"):
        (tmp_path / name).mkdir()
    os.utime(tmp_path / ".draft-old", (0, 0))
    os.utime(tmp_path / "old", (0, 0))
    delete_stale_drafts(tmp_path)
    assert {path.name for path in tmp_path.iterdir()} == {".draft-new", "old"}


def test_a_write_that_fails_leaves_the_old_file_and_names_it(tmp_path):
    path = tmp_path / "kept"
    path.write_text("old")
    with pytest.raises(OSError, match="kept"), replacing(path) as draft:
        draft.write_text("half")
        raise OSError(28, "No space left on device")
    assert [entry.read_text() for entry in tmp_path.iterdir()] == ["old"]
