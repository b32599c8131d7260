"""Each game's ladder: short matches, from one that teaches the controls up to the champions."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from game.core.players import Registry
from game.core.settings import Settings
from game.options.formatting import listed
from game.session.seating import bot_seat
from game.session.session import Seat, SessionSpec, casual_session

LEVELS = ("easy", "medium", "hard", "champion")
DUMMY = "Dummy"  # the name of the script in the first match
MOST_RIVALS = 3
QUICK_WIN = 45  # seconds
GOALS = ("Win", "Win with a knockout", f"Win inside {QUICK_WIN} seconds")  # a star for each
Stars = frozenset[str]  # the goals that have been met


@dataclass(frozen=True)
class Rung:
    id: str  # stored with each game, so it must outlast a change of rivals, arena or rules
    number: int  # from 1
    level: str  # empty for the first, which teaches the controls
    settings: Settings
    rivals: tuple[str, ...]

    @property
    def has_own_arena(self) -> bool:
        return bool(self.settings.shipped_maps()) and self.settings != self.settings.but(map="")

    @property
    def title(self) -> str:
        if not self.level:
            return "First steps"
        names = list(dict.fromkeys(self.rivals))
        if len(names) < len(self.rivals):
            return f"{'Two' if len(self.rivals) == 2 else 'Three'} {self.level} bots"
        return listed(names)


def arenas(settings: Settings) -> list[Settings]:
    """On each shipped map that has a start for every seat, the rule set's own board first."""
    most = settings.seating(MOST_RIVALS + 1).per_board
    on_maps = [settings.seating(2).but(map=name) for name in settings.shipped_maps()]
    roomy = [board for board in on_maps if board.seating(most).per_board == most]
    return [board.seating(settings.per_board) for board in roomy] or [settings]


def strongest(registry: Registry, settings: Settings) -> str | None:
    """The highest level that can play these settings, or else any shipped bot that can."""
    shipped = registry.shipped(settings)
    return next((name for name in (*reversed(LEVELS), *shipped) if name in shipped), None)


def rungs(registry: Registry, kind: type[Settings]) -> list[Rung]:
    """At each level: one of its rivals, the other two, then all three. Each match is on the next arena."""
    usual = kind.of(kind.for_fun)
    boards = itertools.cycle(arenas(usual))
    dummy = "wait" if "wait" in usual.scripts else "dodger"
    ladder = [Rung(f"{usual.game} first steps", 1, "", next(boards).seating(2), (dummy,))]
    for level in LEVELS:
        if level not in registry.shipped(usual):
            continue
        cast = registry.rivals(level, usual, MOST_RIVALS)
        for rivals in (cast[:1], cast[1:], cast):
            settings = next(boards).seating(len(rivals) + 1)
            if len(rivals) == max(settings.per_board - 1, 1):
                rung_id = f"{usual.game} {level} {len(rivals)}"
                ladder.append(Rung(rung_id, len(ladder) + 1, level, settings, tuple(rivals)))
    return ladder


def stars_for(won: bool, knockouts: int, seconds: float) -> Stars:
    met = (won, won and knockouts > 0, won and seconds <= QUICK_WIN)
    return frozenset(itertools.compress(GOALS, met))


def is_open(ladder: Sequence[Rung], stars: Mapping[str, Stars], rung: Rung) -> bool:
    """Up to the one after the highest that has been won."""
    highest = max((known.number for known in ladder if stars.get(known.id)), default=0)
    return rung.number <= highest + 1


def next_rung(ladder: Sequence[Rung], stars: Mapping[str, Stars]) -> Rung:
    """The highest that is open. Once the top is won, the first with a star still to earn."""
    if not stars.get(ladder[-1].id):
        return [rung for rung in ladder if is_open(ladder, stars, rung)][-1]
    return next((rung for rung in ladder if len(stars.get(rung.id, ())) < len(GOALS)), ladder[-1])


def ladder_session(registry: Registry, rung: Rung, person: str) -> SessionSpec:
    seats = [Seat(person), *(bot_seat(registry, name, rung.settings) for name in rung.rivals)]
    if not rung.level:
        seats[1] = Seat(DUMMY, seats[1].player)
    return casual_session(rung.settings, seats, rung=rung.id)
