"""Files of named arrays with a JSON header. They are safetensors, so opening one never runs code."""

import contextlib
import json
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import safetensors
import safetensors.numpy

from game.files import check_stamp, opening, replacing, stamp
from game.kernel import Array


def save_tensors(path: Path, kind: str, version: int, arrays: dict[str, Array], header: dict[str, Any]) -> None:
    packed = {name: np.require(array, requirements="C") for name, array in arrays.items()}
    with replacing(path) as draft:
        draft.write_bytes(safetensors.numpy.save(packed, {"fusefang": json.dumps(stamp(kind, version) | header)}))


@contextlib.contextmanager
def reading_tensors(
    path: Path, kind: str, version: int, limit: int | None = None
) -> Iterator[tuple[Any, dict[str, Any]]]:
    """Yields the open file and its header."""
    with opening(path, kind, limit):
        try:
            with safetensors.safe_open(path, "numpy") as file:
                header = json.loads(file.metadata()["fusefang"])
                check_stamp(header, kind, version)
                yield file, header
        except safetensors.SafetensorError as error:
            raise ValueError(str(error)) from error


def all_arrays(file: Any) -> dict[str, Array]:
    """Copies, so that they outlive the file."""
    names = file.keys()
    return {name: np.array(file.get_tensor(name)) for name in names}


def checksum(arrays: dict[str, Array], header: dict[str, Any]) -> int:
    total = zlib.crc32(json.dumps(header).encode())
    for name in sorted(arrays):
        total = zlib.crc32(np.ascontiguousarray(arrays[name]).data, total)
    return total
