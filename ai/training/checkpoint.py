"""The file from which a run resumes exactly."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from ai.agents.tensors import all_arrays, checksum, reading_tensors, save_tensors
from ai.training.status import Status
from game.core.kernel import Array
from game.storage.formats import Format


def _to_version_2(header: dict[str, Any]) -> dict[str, Any]:
    """Version 1 kept evenly spaced snapshots by their test's number, and its runs had no copies of players."""
    snapshots = [steps for _, steps in header["kept"]]
    return header | {"snapshots": snapshots, "unwritten_rows": [], "players_copied": False}


FORMAT = Format("checkpoint", (_to_version_2,))
UNCHECKED = ("format", "version", "checksum")


@dataclass(frozen=True)
class Checkpoint:
    arrays: dict[str, Array] = field(default_factory=dict)  # the learner's own, like `counters`
    counters: dict[str, Any] = field(default_factory=dict)
    status: Status = field(default_factory=Status)
    tests: int = 0
    snapshots: list[int] = field(default_factory=list)  # the steps of each
    unwritten_rows: list[dict[str, str]] = field(default_factory=list)  # the last tests, if metrics.csv lacks them
    players_copied: bool = False

    def save(self, path: Path) -> None:
        header: dict[str, Any] = {
            "learner": self.counters,
            "status": asdict(self.status),
            "tests": self.tests,
            "snapshots": self.snapshots,
            "unwritten_rows": self.unwritten_rows,
            "players_copied": self.players_copied,
        }
        header["checksum"] = checksum(self.arrays, header)
        save_tensors(path, FORMAT, self.arrays, header)


def _verify(arrays: dict[str, Array], stored: dict[str, Any]) -> None:
    """Kernels trust the states in a checkpoint, and check no bounds."""
    if "checksum" not in stored:
        raise ValueError("it has no checksum")
    checked = {name: value for name, value in stored.items() if name not in UNCHECKED}
    if stored["checksum"] != checksum(arrays, checked):
        raise ValueError("its checksum is wrong")


def load_checkpoint(path: Path) -> Checkpoint:
    with reading_tensors(path, FORMAT) as (file, header):
        arrays = all_arrays(file)
        _verify(arrays, json.loads(file.metadata()["fusefang"]))  # as it was stored: `header` has been migrated
        return Checkpoint(
            arrays=arrays,
            counters=header["learner"],
            status=Status(**header["status"]),
            tests=header["tests"],
            snapshots=header["snapshots"],
            unwritten_rows=header["unwritten_rows"],
            players_copied=header["players_copied"],
        )
