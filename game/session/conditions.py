"""The conditions that a score was made under. Scores made under different terms are never pooled."""

import functools
import json
from dataclasses import dataclass

from game.catalog import read_settings
from game.core.settings import Settings
from game.scores.protocol import PACES, TURN_BY_TURN
from game.session.replay import Length


@dataclass(frozen=True)
class Conditions:
    settings: Settings
    rivals: tuple[str, ...]  # the other players, with any person as "human"
    pace: str
    length: Length

    @classmethod
    def measured(cls, settings: Settings, pace: str) -> "Conditions":
        """As `eval` plays: against scripted rivals, until one's own game ends."""
        return cls(settings, ("scripted",) * (settings.per_board - 1), pace, Length(measured=True))

    def key(self) -> str:
        parts = {
            "settings": {
                name: value for name, value in self.settings.stored().items() if (name, value) != ("rules_version", 1)
            },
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
def read_conditions(key: str) -> Conditions:
    parts = json.loads(key)
    if parts["pace"] not in PACES:
        raise ValueError(f"unknown pace {parts['pace']!r}")
    rivals = tuple(str(name) for name in parts["rivals"])
    return Conditions(read_settings(parts["settings"]), rivals, parts["pace"], Length.from_stored(parts["length"]))
