"""Puts players in seats by their names, and fills the seats that are left."""

import contextlib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from game.core.players import Registry
from game.core.settings import Settings
from game.options.errors import UserError, plain
from game.session.session import HUMAN, Seat, SessionSpec, casual_session

USUAL_RIVAL = "easy"


def bot_seat(registry: Registry, name: str, settings: Settings) -> Seat:
    return Seat(registry.title(name, settings), registry.load(name, settings), registry.about(name, settings))


def cast(registry: Registry, settings: Settings, names: Sequence[str]) -> list[str]:
    """The names, with a level that has several seats replaced by its characters."""
    chosen = list(names)
    for name in dict.fromkeys(map(plain, names)):
        places = [place for place, other in enumerate(names) if plain(other) == name]
        if name != HUMAN and len(places) > 1 and name in registry.shipped(settings):
            for place, rival in zip(places, registry.rivals(name, settings, len(places)), strict=True):
                chosen[place] = rival
    return chosen


def seat_players(registry: Registry, settings: Settings, names: Sequence[str], person: str) -> list[Seat]:
    seats: list[Seat] = []
    for name in cast(registry, settings, names):
        if plain(name) == HUMAN:
            earlier = sum(seat.player is None for seat in seats)
            seats.append(Seat(f"Player {earlier + 1}" if earlier else person))
        else:
            seats.append(bot_seat(registry, name, settings))
    return seats


def usual_rival(registry: Registry, settings: Settings) -> str:
    return USUAL_RIVAL if USUAL_RIVAL in registry.shipped(settings) else "scripted"


def usual_players(registry: Registry, settings: Settings) -> list[str]:
    """A person, and rivals to fill the board. Someone who has a board to themselves gets a rival to race."""
    rivals = settings.per_board - 1 if settings.has_opponents else 1
    return [HUMAN, *[usual_rival(registry, settings)] * rivals]


def quick_session(
    registry: Registry,
    kind: type[Settings],
    asked: Mapping[str, Any],
    names: Sequence[str] | None,
    person: str,
    seed: int | None,
) -> SessionSpec:
    """The window's usual game, or the paper's if one of the players can only play that, or is to play alone.

    A bot file is taken to be written for the game that `eval` would give it.
    """

    def spec(settings: Settings) -> SessionSpec:
        chosen = list(names or usual_players(registry, settings))
        if "seats" not in asked:
            settings = settings.seating(len(chosen) if len(chosen) > 1 else settings.per_board)
        filler = usual_rival(registry, settings) if plain(chosen[-1]) == HUMAN else chosen[-1]
        chosen += [filler] * (settings.per_board - len(chosen))
        seats = seat_players(registry, settings, chosen, person)
        return casual_session(settings, seats, seed=seed, wins=settings.rounds)

    usual = {**kind.for_fun, **asked}
    papers_rules = {name: value for name, value in usual.items() if name != "rules" or name in asked}
    tries = [usual, {"seats": 2, **usual}, papers_rules]  # a map may have starts for only two
    has_bot_file = any(Path(name).suffix.lower() == ".py" for name in names or ())
    plays_alone = len(names or ()) == 1
    if (has_bot_file or plays_alone) and not kind().has_opponents:
        tries = [papers_rules]
    for values in tries:
        with contextlib.suppress(UserError):
            return spec(kind.of(values))
    return spec(kind.of(asked))
