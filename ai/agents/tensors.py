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

from game.core.kernel import Array
from game.storage.formats import Format, opening
from game.storage.sharing import retrying
from game.storage.writing import replacing

Weights = dict[str, Array]


def save_tensors(path: Path, format_: Format, arrays: dict[str, Array], header: dict[str, Any]) -> None:
    packed = {name: np.require(array, requirements="C") for name, array in arrays.items()}
    with replacing(path) as draft:
        draft.write_bytes(safetensors.numpy.save(packed, {"fusefang": json.dumps(format_.stamp() | header)}))


@contextlib.contextmanager
def reading_tensors(path: Path, format_: Format, limit: int | None = None) -> Iterator[tuple[Any, dict[str, Any]]]:
    """Yields the open file and its header."""
    with opening(path, format_.kind, limit):
        try:
            with retrying(lambda: safetensors.safe_open(path, "numpy")) as file:
                yield file, format_.read(json.loads(file.metadata()["fusefang"]))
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
