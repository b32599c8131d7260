"""The conditions that a score was made under. Scores made under different terms are never pooled."""

import functools
import json
from dataclasses import dataclass

from game.catalog import read_settings
from game.replay import Length
from game.scores.protocol import PACES, TURN_BY_TURN
from game.settings import Settings


@dataclass(frozen=True)
class Terms:
    settings: Settings
    rivals: tuple[str, ...]  # the other players, with any person as "human"
    pace: str
    length: Length

    @classmethod
    def measured(cls, settings: Settings, pace: str) -> "Terms":
        """As `eval` plays: against scripted rivals, until one's own game ends."""
        return cls(settings, ("scripted",) * (settings.per_board - 1), pace, Length(measured=True))

    def key(self) -> str:
        parts = {
            "settings": self.settings.stored(),
            "rivals": self.rivals,
            "pace": self.pace,
            "length": self.length.stored(),
        }
        return json.dumps(parts, sort_keys=True, ensure_ascii=False)

    def __str__(self) -> str:
        rivals = [f"against {', '.join(dict.fromkeys(self.rivals))}"] if self.rivals else []
        limit = [f"{self.length.steps} steps"] if self.length.steps else []
        pace = self.pace if self.pace == TURN_BY_TURN else f"{self.pace} speed"
        return " · ".join([str(self.settings), *rivals, *limit, pace])


@functools.lru_cache(maxsize=4096)
def read_terms(key: str) -> Terms:
    parts = json.loads(key)
    if parts["pace"] not in PACES:
        raise ValueError(f"unknown pace {parts['pace']!r}")
    rivals = tuple(str(name) for name in parts["rivals"])
    return Terms(read_settings(parts["settings"]), rivals, parts["pace"], Length.of(parts["length"]))
