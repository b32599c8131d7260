"""A game is its settings, seed and actions. That is both the replay and the proof of a score."""

import json
import zlib
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from game.catalog import read_settings
from game.core.kernel import Array
from game.core.settings import Settings
from game.options.errors import UserError
from game.options.fields import Options, option
from game.storage.formats import Format, opening
from game.storage.names import tidy_name
from game.storage.writing import replacing

FORMAT = Format("replay")
SUFFIX = ".ffreplay"
MOST_TURNS = 2_000_000
SIZE_LIMIT = 10_000_000  # bytes, packed or not


@dataclass(frozen=True)
class Length(Options):
    """When a game stops, beyond its own rules."""

    steps: int = option(0, "A race ends after this many steps. 0 sets no limit.", 0, MOST_TURNS)
    measured: bool = option(False, "End with the first player's game, as `eval` does.")


@dataclass(frozen=True)
class Setup:
    """All that is fixed before the first turn. Players fill one board's seats, then the next board's."""

    settings: Settings
    seed: int
    names: tuple[str, ...]
    length: Length = field(default_factory=Length)

    def __post_init__(self) -> None:
        count = len(self.names)
        if self.settings.has_opponents:
            if count != self.settings.per_board:
                raise UserError(f"{self.settings} needs {self.settings.per_board} players, not {count}.")
        elif count not in (1, 2):
            raise UserError(f"{self.settings.title} takes one player, or two for a race, not {count}.")

    @property
    def boards(self) -> int:
        return len(self.names) // self.settings.per_board


@dataclass(frozen=True, eq=False)
class Replay:
    setup: Setup
    actions: Array  # by turn and player

    def pack(self) -> bytes:
        setup = self.setup
        content = FORMAT.stamp() | {
            "settings": setup.settings.stored(),
            "seed": setup.seed,
            "players": setup.names,
            "length": setup.length.stored(),
            "actions": [(column + ord("0")).tobytes().decode() for column in self.actions.astype(np.uint8).T],
        }
        return zlib.compress(json.dumps(content).encode())

    def save(self, path: Path) -> None:
        with replacing(path) as draft:
            draft.write_bytes(self.pack())


def _read_seed(stored: object) -> int:
    """An environment's games have seeds of 64 bits, though those that people type have fewer."""
    if type(stored) is not int or not -(2**63) <= stored < 2**63:
        raise ValueError("its seed is not a whole number of 64 bits")
    return stored


def unpack(packed: bytes) -> Replay:
    """Raises one of `DAMAGE` if it is no replay."""
    inflater = zlib.decompressobj()
    try:
        text = inflater.decompress(packed, SIZE_LIMIT)
    except zlib.error as error:
        raise ValueError(str(error)) from error
    if not inflater.eof:
        raise UserError("The replay is cut short, or is larger than any game can be.")
    content = FORMAT.read(json.loads(text))
    settings = read_settings(content["settings"])
    names = tuple(tidy_name(name) for name in content["players"])
    setup = Setup(settings, _read_seed(content["seed"]), names, Length.from_stored(content["length"]))
    actions = np.array([np.frombuffer(column.encode(), np.uint8) - ord("0") for column in content["actions"]]).T
    if actions.ndim != 2 or actions.shape[1] != len(names) or len(actions) > MOST_TURNS:
        raise ValueError("its actions do not fit its players")
    if (actions >= len(settings.actions)).any():
        raise ValueError("it holds an action that the game lacks")
    return Replay(setup, actions.astype(np.int8, order="C"))


def load_replay(path: Path) -> Replay:
    with opening(path, "replay", SIZE_LIMIT):
        return unpack(path.read_bytes())
