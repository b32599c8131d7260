"""People at play: who sits where, and the rounds won."""

import contextlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from game.core.players import ExternalPlayer, InspectablePlayer, Player, Registry, Script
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
USUAL_RIVAL = "easy"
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
    if (has_bot_file or len(names or ()) == 1) and not kind().has_opponents:
        tries = [papers_rules]
    for values in tries:
        with contextlib.suppress(UserError):
            return spec(kind.of(values))
    return spec(kind.of(asked))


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
    """A run of games between the same players."""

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
