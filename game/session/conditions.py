"""The conditions that a score was made under. Scores made under different conditions are never pooled."""

import functools
import json
from dataclasses import dataclass

from game.catalog import read_settings
from game.core.settings import Settings
from game.session.pace import PACES, TURN_BY_TURN
from game.session.replay import Length

EDITION_SHOWN = 6  # characters


@dataclass(frozen=True)
class Conditions:
    settings: Settings
    rivals: tuple[str, ...]  # the other players, with any person as "human"
    pace: str
    length: Length
    editions: tuple[str, ...] = ()  # for each rival, what tells it from others of that name; "" if nothing does

    def __post_init__(self) -> None:
        if not self.editions:
            object.__setattr__(self, "editions", ("",) * len(self.rivals))
        if len(self.editions) != len(self.rivals):
            raise ValueError("the editions do not fit the rivals")

    @classmethod
    def measured(cls, settings: Settings, pace: str) -> "Conditions":
        """As `eval` plays: against scripted rivals, until one's own game ends."""
        return cls(settings, ("scripted",) * (settings.per_board - 1), pace, Length(measured=True))

    def key(self) -> str:
        """The stored form. It holds every value, since a default may change.

        Releases write different keys for the same conditions, so compare what `read_conditions` makes of them.
        """
        parts = {
            "settings": self.settings.stored(),
            "rivals": self.rivals,
            "editions": self.editions,
            "pace": self.pace,
            "length": self.length.stored(),
        }
        return json.dumps(parts, sort_keys=True, ensure_ascii=False)

    def rival_labels(self) -> list[str]:
        return [
            f"{name} #{edition[:EDITION_SHOWN]}" if edition else name
            for name, edition in zip(self.rivals, self.editions, strict=True)
        ]

    def __str__(self) -> str:
        parts = [describe_settings(self.settings)]
        if self.rivals:
            parts.append(f"against {', '.join(dict.fromkeys(self.rival_labels()))}")
        if self.length.steps:
            parts.append(f"{self.length.steps} steps")
        parts.append(self.pace if self.pace == TURN_BY_TURN else f"{self.pace} speed")
        return " · ".join(parts)


def describe_settings(settings: Settings) -> str:
    """With the version of the rules, unless it is the newest."""
    if settings.rules_version == settings.newest_rules_version:
        return str(settings)
    return f"{settings} · version {settings.rules_version}"


@functools.lru_cache(maxsize=4096)
def read_conditions(key: str) -> Conditions:
    """The reverse of `Conditions.key`, for a key of any age."""
    parts = json.loads(key)
    if parts["pace"] not in PACES:
        raise ValueError(f"unknown pace {parts['pace']!r}")
    return Conditions(
        settings=read_settings(parts["settings"]),
        rivals=tuple(str(name) for name in parts["rivals"]),
        pace=parts["pace"],
        length=Length.from_stored(parts["length"]),
        editions=tuple(str(edition) for edition in parts.get("editions", ())),
    )
