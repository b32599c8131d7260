"""An unfinished tournament's results so far, from which the same command goes on."""

import contextlib
import json
import zlib
from collections.abc import Iterator
from pathlib import Path

from ai.experiments.out_folder import ELSEWHERE, locked
from ai.experiments.tournament.playing import Result
from game.options.errors import UserError
from game.storage.folders import export_path
from game.storage.formats import Format, reading_json
from game.storage.writing import delete_folder, delete_stale_drafts, replacing

FORMAT = Format("tournament's progress")
UNFINISHED = ".unfinished-"  # and then the fingerprint of all that decides the results


def check_unused(folder: Path) -> None:
    """Hidden files, such as the one that macOS's Finder leaves, do not count."""
    if folder.is_file():
        raise UserError(f"{folder} is a file. {ELSEWHERE}")
    if any(folder.glob("[!.]*")) and not any(folder.glob(f"{UNFINISHED}*")):
        raise UserError(f"{folder} is not empty. {ELSEWHERE}")


def default_folder(fingerprint: str) -> Path:
    fresh = export_path("tournament", "")
    unfinished = sorted(fresh.parent.glob(f"tournament-*/{UNFINISHED}{fingerprint}"))
    return unfinished[-1].parent if unfinished else fresh


def _checksum(games: object) -> int:
    return zlib.crc32(json.dumps(games).encode())


class Progress:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def load(self, job: int) -> list[list[Result]] | None:
        """None if the job is still to be played, or its record is damaged."""
        with contextlib.suppress(UserError), reading_json(self._folder / f"{job}.json", FORMAT) as content:
            if content["checksum"] == _checksum(content["games"]):
                return list(content["games"])
        return None

    def save(self, job: int, games: list[list[Result]]) -> None:
        content = FORMAT.stamp() | {"games": games, "checksum": _checksum(games)}
        with replacing(self._folder / f"{job}.json") as draft:
            draft.write_text(json.dumps(content), encoding="utf-8")


@contextlib.contextmanager
def keeping_progress(folder: Path, fingerprint: str) -> Iterator[Progress]:
    """The record goes once the block has ended without an exception."""
    own = folder / f"{UNFINISHED}{fingerprint}"
    if not own.exists() and any(folder.glob(f"{UNFINISHED}*")):
        raise UserError(f"{folder} holds an unfinished tournament with other entries, code or flags. {ELSEWHERE}")
    with locked(own, f"This tournament is already being played, in {folder}."):
        yield Progress(own)
    delete_stale_drafts(folder)
    delete_folder(own)
