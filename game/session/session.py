"""A run of games between the same players: what is to be played, and the rounds won."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from game.core.players import ExternalPlayer, InspectablePlayer, Player, Script
from game.core.rng import fresh_seed
from game.core.settings import Settings
from game.options.errors import UserError, plain
from game.session.conditions import Conditions
from game.session.match import Match
from game.session.pace import PACES, TURN_BY_TURN
from game.session.replay import Length, Setup
from game.session.seeds import roomy_seed
from game.storage.names import tidy_name

HUMAN = "human"
RACE_STEPS = 500
SCORED_KINDS = ("line", "set")


@dataclass(frozen=True)
class Seat:
    name: str
    player: Player | None = None  # None for a person
    about: str = ""  # a bot's style and aids

    @property
    def edition(self) -> str:
        """A player whose name may pass to another, such as a trained bot, says which it is by an `edition`."""
        return str(getattr(self.player, "edition", ""))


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
    set_seeds: tuple[int, ...] = ()  # for a set, each of its games' seeds
    first_number: int = 0  # and the place in it to go on from
    start: Match | None = None  # for a takeover
    rung: str | None = None  # its id, for a match on a ladder

    @property
    def people(self) -> list[int]:
        return [index for index, seat in enumerate(self.seats) if seat.player is None]

    @property
    def scored(self) -> bool:
        """Whether it makes a baseline: then no hints are shown, and a game that is left counts."""
        return self.kind in SCORED_KINDS

    @property
    def turns_a_second(self) -> float:
        return self.settings.pace * PACES[self.pace]

    @property
    def corners(self) -> bool:
        """Whether people get `Cornering`.

        Baselines under a first version of the rules were recorded without it, and must stay comparable.
        """
        if self.settings.steers or self.pace == TURN_BY_TURN:
            return False
        return not self.length.measured or self.settings.rules_version > 1

    def conditions(self, player: int) -> Conditions:
        rivals = [seat for index, seat in enumerate(self.seats) if index != player]
        names = tuple(seat.name if seat.player else HUMAN for seat in rivals)
        return Conditions(self.settings, names, self.pace, self.length, tuple(seat.edition for seat in rivals))


def casual_session(settings: Settings, seats: Sequence[Seat], steps: int = RACE_STEPS, **rest: Any) -> SessionSpec:
    """`steps` is for a race."""
    names = [plain(tidy_name(seat.name)) for seat in seats if seat.player is None]
    if len(set(names)) < len(names):
        raise UserError("Two people have the same name. Give each their own, so that their scores stay apart.")
    is_race = Setup(settings, 0, tuple(seat.name for seat in seats)).boards > 1
    return SessionSpec(settings, tuple(seats), length=Length(steps=steps if is_race else 0), **rest)


def measured_session(name: str, conditions: Conditions, kind: str) -> SessionSpec:
    seats = (Seat(name), *(Seat(rival, Script(conditions.settings, rival)) for rival in conditions.rivals))
    return SessionSpec(conditions.settings, seats, conditions.pace, kind, conditions.length)


def how_to_play(settings: Settings, race_steps: int = 0) -> list[str]:
    """A race has its own way to win."""
    if not race_steps:
        return list(settings.how_to_play())
    race = f"In a race each player has a board with the same maze, and the higher score after {race_steps} steps wins."
    rest = [sentence for sentence in settings.how_to_play() if "to win" not in sentence]
    return [race, *rest, "Whoever crashes keeps their score."]


def warm_up(settings: Settings, players: Sequence[Player | None]) -> None:
    """Runs every kernel that a game will need, so that none compiles in the middle of it."""
    match = Match(Setup(settings, 0, ("nobody",) * settings.per_board))
    for player in filter(None, players):
        if isinstance(player, InspectablePlayer):
            player.inspect(match.view(0))
        if not isinstance(player, ExternalPlayer):  # which is never asked about a game that is not real
            player.act(match.view(0))
    settings.encoding("paper").observe(match.view(0))
    match.play(match.choices([None] * settings.per_board, {}))


class Session:
    def __init__(self, spec: SessionSpec) -> None:
        self.spec = spec
        self.players = [seat.player for seat in spec.seats]
        self.wins = [0] * len(spec.seats)
        self.number = spec.first_number  # this game's place in the session or its set, from 0
        self.match = self._new_match()

    def _seed(self) -> int:
        if self.spec.start:
            return self.spec.start.setup.seed
        if self.spec.set_seeds:
            return self.spec.set_seeds[self.number]
        if self.spec.seed is not None and self.number == 0:
            return self.spec.seed
        if self.spec.people and self.spec.settings.steers and not self.spec.length.measured:
            return roomy_seed(self.spec.settings, self.spec.turns_a_second)
        return fresh_seed()

    def _new_match(self) -> Match:
        spec = self.spec
        setup = Setup(spec.settings, self._seed(), tuple(seat.name for seat in spec.seats), spec.length)
        if not spec.start:
            return Match(setup)
        match = spec.start.copy()
        match.setup = setup
        return match

    @property
    def champion(self) -> int | None:
        return self.wins.index(self.spec.wins) if self.spec.wins in self.wins else None

    @property
    def has_next(self) -> bool:
        return not self.spec.set_seeds or self.number + 1 < len(self.spec.set_seeds)

    def count_win(self) -> None:
        for winner in self.match.winners():
            self.wins[winner] += 1

    def next_game(self, afresh: bool = False) -> None:
        if afresh or self.champion is not None:
            self.wins = [0] * len(self.wins)
        self.number += 1
        self.match = self._new_match()
