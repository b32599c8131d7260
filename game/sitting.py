"""People at play: who sits where, the rounds won, and the saving of their games."""

import contextlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from game.errors import UserError, plain
from game.files import tidy_name
from game.match import Match
from game.players import Outsider, Player, Roster, Script, Thinker
from game.replay import Length, Setup
from game.scores.store import Person, RecordedSet, Scores, set_seeds
from game.settings import Settings
from game.streams import fresh_seed
from game.terms import Terms

HUMAN = "human"
RACE_STEPS = 500
USUAL_RIVAL = "easy"


@dataclass(frozen=True)
class Seat:
    name: str
    player: Player | None = None  # None for a person


@dataclass(frozen=True)
class Bout:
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

    def terms(self, player: int) -> Terms:
        rivals = (seat.name if seat.player else HUMAN for index, seat in enumerate(self.seats) if index != player)
        return Terms(self.settings, tuple(rivals), self.pace, self.length)


def casual_bout(settings: Settings, seats: Sequence[Seat], steps: int = RACE_STEPS, **rest: Any) -> Bout:
    """`steps` is for a race."""
    names = [plain(tidy_name(seat.name)) for seat in seats if seat.player is None]
    if len(set(names)) < len(names):
        raise UserError("Two people have the same name. Give each their own, so that their scores stay apart.")
    is_race = Setup(settings, 0, tuple(seat.name for seat in seats)).boards > 1
    return Bout(settings, tuple(seats), length=Length(steps=steps if is_race else 0), **rest)


def measured_bout(name: str, terms: Terms, kind: str, recorded: RecordedSet | None = None) -> Bout:
    seats = (Seat(name), *(Seat(rival, Script(terms.settings, rival)) for rival in terms.rivals))
    return Bout(terms.settings, seats, terms.pace, kind, terms.length, recorded=recorded)


def seat_players(roster: Roster, settings: Settings, names: Sequence[str], person: str) -> list[Seat]:
    seats: list[Seat] = []
    for name in names:
        if plain(name) == HUMAN:
            earlier = sum(seat.player is None for seat in seats)
            seats.append(Seat(f"Player {earlier + 1}" if earlier else person))
        else:
            seats.append(Seat(roster.title(name, settings), roster.load(name, settings)))
    return seats


def usual_rival(roster: Roster, settings: Settings) -> str:
    return USUAL_RIVAL if USUAL_RIVAL in roster.shipped(settings) else "scripted"


def quick_bout(
    roster: Roster,
    kind: type[Settings],
    asked: Mapping[str, Any],
    names: Sequence[str] | None,
    person: str,
    seed: int | None,
) -> Bout:
    """The window's usual game, or the paper's if one of the players can only play that."""

    def bout(settings: Settings) -> Bout:
        chosen = list(names or [HUMAN, *[usual_rival(roster, settings)] * max(settings.per_board - 1, 1)])
        if "seats" not in asked:
            settings = settings.seating(len(chosen) if len(chosen) > 1 else settings.per_board)
        filler = usual_rival(roster, settings) if plain(chosen[-1]) == HUMAN else chosen[-1]
        chosen += [filler] * (settings.per_board - len(chosen))
        return casual_bout(settings, seat_players(roster, settings, chosen, person), seed=seed, wins=settings.rounds)

    with contextlib.suppress(UserError):
        return bout(kind.of({**kind.for_fun, **asked}))
    return bout(kind.of(asked))


def warm_up(settings: Settings, players: Sequence[Player | None]) -> None:
    """Runs every kernel that a game will need, so that none compiles in the middle of it."""
    match = Match(Setup(settings, 0, ("nobody",) * settings.per_board))
    for player in filter(None, players):
        if isinstance(player, Thinker):
            player.think(match.view(0))
        if not isinstance(player, Outsider):  # which is never asked about a game that is not real
            player.act(match.view(0))
    settings.engine.encodings["paper"](settings).see(match.view(0))
    match.play(match.choices([None] * settings.per_board, {}))


class Sitting:
    def __init__(self, bout: Bout, scores: Scores) -> None:
        self.bout, self.scores = bout, scores
        self.players = [seat.player for seat in bout.seats]
        self.wins = [0] * len(bout.seats)
        self.rounds = 0
        self.number = bout.recorded.begun if bout.recorded else 0  # this game's place in its set
        self._deal()

    def _deal(self) -> None:
        bout = self.bout
        seed = bout.seed if bout.seed is not None and not self.rounds else fresh_seed()
        if bout.recorded:
            seed = set_seeds(self.number + 1)[-1]
        setup = Setup(bout.settings, seed, tuple(seat.name for seat in bout.seats), bout.length)
        self.match = Match(setup)
        if bout.start:
            self.match = bout.start.copy()
            self.match.setup = Setup(bout.settings, bout.start.setup.seed, setup.names, bout.length)
        self._games: dict[int, str] = {}  # each person's game in the store
        self._saved: dict[int, int] = {}  # and the turn at which it was last saved

    @property
    def champion(self) -> int | None:
        return self.wins.index(self.bout.wins) if self.bout.wins in self.wins else None

    @property
    def has_next(self) -> bool:
        return not self.bout.recorded or self.number + 1 < self.bout.recorded.size

    def count_win(self) -> None:
        for winner in self.match.winners():
            self.wins[winner] += 1

    def next_game(self, afresh: bool = False) -> None:
        if afresh or self.champion is not None:
            self.wins = [0] * len(self.wins)
        self.rounds += 1
        self.number += 1
        self._deal()

    def _person(self, player: int) -> Person:
        return self.bout.recorded.person if self.bout.recorded else self.scores.person(self.bout.seats[player].name)

    def _begin(self, player: int) -> str:
        bout = self.bout
        if player not in self._games:
            place = (bout.recorded.id, self.number) if bout.recorded else None
            self._games[player] = self.scores.begin(
                self._person(player), bout.kind, bout.terms(player), self.match.setup.seed, player, place
            )
        return self._games[player]

    def begin(self) -> None:
        """Before the first turn. A scored game is on record from here on, so that a bad one cannot be dropped."""
        for player in self.bout.people if self.bout.scored else ():
            self._begin(player)

    def save(self, leaving: bool = False) -> None:
        """Saves each person whose game has ended, and again at the match's end, since their bombs may still score."""
        match = self.match
        for player in self.bout.people if self.bout.kind != "practice" else ():
            ended = match.over or not match.playing(player) or (leaving and player in self._games)
            if ended and (player not in self._saved or (match.over and self._saved[player] < match.turn)):
                self.scores.finish(self._begin(player), match, player)
                self._saved[player] = match.turn
