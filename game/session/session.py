"""People at play: who sits where, the rounds won, and the saving of their games."""

import contextlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from game.core.players import ExternalPlayer, InspectablePlayer, Player, Registry, Script
from game.core.rng import fresh_seed
from game.core.settings import Settings
from game.options.errors import UserError, plain
from game.scores.store import Person, RecordedSet, Scores, set_seeds
from game.session.conditions import Conditions
from game.session.match import Match
from game.session.replay import Length, Setup
from game.storage.names import tidy_name

HUMAN = "human"
RACE_STEPS = 500
USUAL_RIVAL = "easy"


@dataclass(frozen=True)
class Seat:
    name: str
    player: Player | None = None  # None for a person


@dataclass(frozen=True)
class SessionSpec:
    """What is to be played."""

    settings: Settings
    seats: tuple[Seat, ...]
    pace: str = "normal"
    kind: str = "casual"  # or line, set, takeover, or practice, which is not saved
    length: Length = field(default_factory=Length)
    seed: int | None = None  # of the first round; None for a new one each round
    wins: int = 1
    recorded: RecordedSet | None = None
    start: Match | None = None  # for a takeover

    @property
    def people(self) -> list[int]:
        return [index for index, seat in enumerate(self.seats) if seat.player is None]

    @property
    def scored(self) -> bool:
        """Whether it makes a baseline: then no hints are shown, and a game that is left counts."""
        return self.kind in ("line", "set")

    def conditions(self, player: int) -> Conditions:
        rivals = (seat.name if seat.player else HUMAN for index, seat in enumerate(self.seats) if index != player)
        return Conditions(self.settings, tuple(rivals), self.pace, self.length)


def casual_session(settings: Settings, seats: Sequence[Seat], steps: int = RACE_STEPS, **rest: Any) -> SessionSpec:
    """`steps` is for a race."""
    names = [plain(tidy_name(seat.name)) for seat in seats if seat.player is None]
    if len(set(names)) < len(names):
        raise UserError("Two people have the same name. Give each their own, so that their scores stay apart.")
    is_race = Setup(settings, 0, tuple(seat.name for seat in seats)).boards > 1
    return SessionSpec(settings, tuple(seats), length=Length(steps=steps if is_race else 0), **rest)


def measured_session(name: str, conditions: Conditions, kind: str, recorded: RecordedSet | None = None) -> SessionSpec:
    seats = (Seat(name), *(Seat(rival, Script(conditions.settings, rival)) for rival in conditions.rivals))
    return SessionSpec(conditions.settings, seats, conditions.pace, kind, conditions.length, recorded=recorded)


def seat_players(registry: Registry, settings: Settings, names: Sequence[str], person: str) -> list[Seat]:
    seats: list[Seat] = []
    for name in names:
        if plain(name) == HUMAN:
            earlier = sum(seat.player is None for seat in seats)
            seats.append(Seat(f"Player {earlier + 1}" if earlier else person))
        else:
            seats.append(Seat(registry.title(name, settings), registry.load(name, settings)))
    return seats


def usual_rival(registry: Registry, settings: Settings) -> str:
    return USUAL_RIVAL if USUAL_RIVAL in registry.shipped(settings) else "scripted"


def quick_session(
    registry: Registry,
    kind: type[Settings],
    asked: Mapping[str, Any],
    names: Sequence[str] | None,
    person: str,
    seed: int | None,
) -> SessionSpec:
    """The window's usual game, or the paper's if one of the players can only play that."""

    def spec(settings: Settings) -> SessionSpec:
        chosen = list(names or [HUMAN, *[usual_rival(registry, settings)] * max(settings.per_board - 1, 1)])
        if "seats" not in asked:
            settings = settings.seating(len(chosen) if len(chosen) > 1 else settings.per_board)
        filler = usual_rival(registry, settings) if plain(chosen[-1]) == HUMAN else chosen[-1]
        chosen += [filler] * (settings.per_board - len(chosen))
        return casual_session(
            settings, seat_players(registry, settings, chosen, person), seed=seed, wins=settings.rounds
        )

    with contextlib.suppress(UserError):
        return spec(kind.of({**kind.for_fun, **asked}))
    return spec(kind.of(asked))


def warm_up(settings: Settings, players: Sequence[Player | None]) -> None:
    """Runs every kernel that a game will need, so that none compiles in the middle of it."""
    match = Match(Setup(settings, 0, ("nobody",) * settings.per_board))
    for player in filter(None, players):
        if isinstance(player, InspectablePlayer):
            player.inspect(match.view(0))
        if not isinstance(player, ExternalPlayer):  # which is never asked about a game that is not real
            player.act(match.view(0))
    settings.engine.encodings["paper"](settings).observe(match.view(0))
    match.play(match.choices([None] * settings.per_board, {}))


class Session:
    def __init__(self, spec: SessionSpec, scores: Scores) -> None:
        self.spec, self.scores = spec, scores
        self.players = [seat.player for seat in spec.seats]
        self.wins = [0] * len(spec.seats)
        self.rounds = 0
        self.number = spec.recorded.begun if spec.recorded else 0  # this game's place in its set
        self._new_game()

    def _new_game(self) -> None:
        spec = self.spec
        seed = spec.seed if spec.seed is not None and not self.rounds else fresh_seed()
        if spec.recorded:
            seed = set_seeds(self.number + 1)[-1]
        setup = Setup(spec.settings, seed, tuple(seat.name for seat in spec.seats), spec.length)
        self.match = Match(setup)
        if spec.start:
            self.match = spec.start.copy()
            self.match.setup = Setup(spec.settings, spec.start.setup.seed, setup.names, spec.length)
        self._games: dict[int, str] = {}  # each person's game in the store
        self._saved: dict[int, int] = {}  # and the turn at which it was last saved

    @property
    def champion(self) -> int | None:
        return self.wins.index(self.spec.wins) if self.spec.wins in self.wins else None

    @property
    def has_next(self) -> bool:
        return not self.spec.recorded or self.number + 1 < self.spec.recorded.size

    def count_win(self) -> None:
        for winner in self.match.winners():
            self.wins[winner] += 1

    def next_game(self, afresh: bool = False) -> None:
        if afresh or self.champion is not None:
            self.wins = [0] * len(self.wins)
        self.rounds += 1
        self.number += 1
        self._new_game()

    def _person(self, player: int) -> Person:
        return self.spec.recorded.person if self.spec.recorded else self.scores.person(self.spec.seats[player].name)

    def _begin(self, player: int) -> str:
        spec = self.spec
        if player not in self._games:
            place = (spec.recorded.id, self.number) if spec.recorded else None
            self._games[player] = self.scores.begin(
                self._person(player), spec.kind, spec.conditions(player), self.match.setup.seed, player, place
            )
        return self._games[player]

    def begin(self) -> None:
        """Before the first turn. A scored game is on record from here on, so that a bad one cannot be dropped."""
        for player in self.spec.people if self.spec.scored else ():
            self._begin(player)

    def save(self, leaving: bool = False) -> None:
        """Saves each person whose game has ended, and again at the match's end, since their bombs may still score."""
        match = self.match
        for player in self.spec.people if self.spec.kind != "practice" else ():
            ended = match.over or not match.playing(player) or (leaving and player in self._games)
            if ended and (player not in self._saved or (match.over and self._saved[player] < match.turn)):
                self.scores.finish(self._begin(player), match, player)
                self._saved[player] = match.turn
