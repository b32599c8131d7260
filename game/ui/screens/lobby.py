"""Sets up a game: the rules, the arena, the speed, and who sits where."""

import functools
import weakref
from dataclasses import dataclass, field

import pygame

from game.catalog import GAMES
from game.core.settings import Settings
from game.options.errors import UserError
from game.session.match import Match
from game.session.pace import TURN_BY_TURN
from game.session.replay import Setup
from game.session.seating import bot_seat, cast, usual_players, usual_rival
from game.session.session import HUMAN, RACE_STEPS, Seat, casual_session, how_to_play
from game.storage.names import tidy_name
from game.ui.board.stage import Stage
from game.ui.input.controls import describe_controls
from game.ui.input.event_queue import MAP_DROPPED
from game.ui.screens.editor.library import MOST_SEATS
from game.ui.screens.editor.map_row import MapRow
from game.ui.screens.editor.screen import MapEditor
from game.ui.screens.forms import Form, setter
from game.ui.screens.ladder import Ladder
from game.ui.screens.play import Play
from game.ui.toolkit import widgets
from game.ui.toolkit.box import Box
from game.ui.toolkit.focus import Ui
from game.ui.toolkit.screen import Command, header
from game.ui.toolkit.theme import BODY, GAP, MUTED, ROW, SMALL
from game.ui.window import Window, WindowScreen

ABOUT = "Any seat takes a person, a script, a shipped bot or one of your runs. Drop a map's text file here to play it."
NOBODY = "nobody"
FIRST_GAME = next(iter(GAMES.values()))
RACE_LENGTHS = (100, 250, RACE_STEPS, 1000, 2500)


@dataclass
class Choices:
    """One game's set-up."""

    settings: Settings
    seats: list[str]
    wins: int
    pace: str = "normal"
    steps: int = RACE_STEPS


@dataclass
class Memory:
    """What Play keeps for as long as the window is open."""

    kind: type[Settings] = FIRST_GAME
    by_game: dict[type[Settings], Choices] = field(default_factory=dict)
    names: list[str] = field(default_factory=lambda: [f"Player {seat + 1}" for seat in range(MOST_SEATS)])


MEMORIES: weakref.WeakKeyDictionary[Window, Memory] = weakref.WeakKeyDictionary()


def _preview(settings: Settings) -> Stage:
    return Stage(Match(Setup(settings, 0, ("",) * settings.per_board)))


def settings_for_map(file: str, first_choice: Settings) -> Settings:
    """With the first of these rules that can read the map. If none can, the first refusal is raised."""
    usual = [kind.of(kind.for_fun) for kind in (type(first_choice), *GAMES.values())]
    refusals = []
    for settings in (first_choice, *usual):
        try:
            if settings.shipped_maps():
                return settings.seating(2).but(map=file)
        except UserError as error:
            refusals.append(error)
    raise refusals[0]


class Lobby(WindowScreen):
    def __init__(self, window: Window, map_file: str = "") -> None:
        super().__init__(window)
        self.focus.name = "Start"
        self.registry = window.services.registry
        self.able_players = functools.cache(self.registry.names)
        self.map_row = MapRow()
        self.memory = MEMORIES.setdefault(window, Memory())
        self.memory.names[0] = window.preferences.name
        for kind in GAMES.values():
            for rules in kind.options()["rules"].choices:
                _preview(kind.of({"rules": rules}))  # so that none compiles on the drawing thread
        self._choose_game(self.memory.kind)
        if map_file:
            self._load_map(map_file)

    @property
    def settings(self) -> Settings:
        return self.choices.settings

    @property
    def seats(self) -> list[str]:
        return self.choices.seats

    def _choose_game(self, kind: type[Settings]) -> None:
        if kind not in self.memory.by_game:
            settings = kind.of(kind.for_fun)
            self.memory.by_game[kind] = Choices(settings, usual_players(self.registry, settings), settings.rounds)
        self.memory.kind = kind
        self.accent = kind.accent
        self.choices = self.memory.by_game[kind]
        self._choose_settings(self.settings)

    def _choose_settings(self, settings: Settings) -> None:
        choices = self.choices
        if settings.ladder != self.settings.ladder:
            choices.wins = settings.rounds
        choices.settings = settings
        count = max(settings.seating(MOST_SEATS).per_board, 2)
        wanted = [*choices.seats, *[NOBODY] * count][:count]
        usual = usual_rival(self.registry, settings)
        choices.seats = [name if name in self._offered(seat) else usual for seat, name in enumerate(wanted)]
        self._seats_changed()

    def _choose_player(self, seat: int, name: str) -> None:
        self.seats[seat] = name
        self._seats_changed()

    def _seats_changed(self) -> None:
        taken = [seat for seat, name in enumerate(self.seats) if name != NOBODY]
        settings = self.settings.seating(len(taken))
        self.players = dict(zip(taken, cast(self.registry, settings, [self.seats[at] for at in taken]), strict=True))
        self.abouts = {seat: self.registry.about(name, settings) for seat, name in self.players.items()}
        self.preview = _preview(settings)

    def _load_map(self, file: str) -> None:
        self._choose_map(settings_for_map(file, self.settings))

    def _choose_map(self, settings: Settings) -> None:
        self._choose_game(type(settings))
        self._choose_settings(settings)
        self.focus.name = "Start"

    def take(self, event: pygame.Event) -> bool:
        if event.type == MAP_DROPPED:
            self._load_map(event.file)
        return event.type == MAP_DROPPED

    def _offered(self, seat: int) -> list[str]:
        players = [HUMAN, *self.able_players(self.settings)]
        needed = self.settings.seating(2).per_board
        return players if seat < needed else [*players, NOBODY]

    def _possible(self, settings: Settings) -> bool:
        """It offers only boards that the chosen bots can play."""
        bots = set(self.seats) - {HUMAN, NOBODY}
        return settings.ladder != self.settings.ladder or bots <= set(self.able_players(settings))

    def _start(self) -> None:
        choices = self.choices
        names = self.memory.names
        settings = self.preview.match.settings
        if self.seats[0] == HUMAN:
            self.window.preferences.name = tidy_name(names[0])

        def build() -> Play:
            seats = [
                Seat(tidy_name(names[seat])) if name == HUMAN else bot_seat(self.registry, name, settings)
                for seat, name in self.players.items()
            ]
            spec = casual_session(settings, seats, choices.steps, pace=choices.pace, wins=choices.wins)
            return Play(self.window, spec)

        self.window.open("Getting the players ready", build)

    def _open_ladder(self) -> None:
        self.window.open("Opening the ladder", lambda: Ladder(self.window, self.memory.kind))

    def _open_editor(self) -> None:
        self.window.push(MapEditor(self.window, self.settings, self._choose_map))

    def uncover(self) -> None:
        self.able_players.cache_clear()
        self.map_row = MapRow()

    def commands(self) -> list[Command]:
        return [
            Command("L", "The ladder", self._open_ladder),
            Command("M", "Map editor", self._open_editor),
            *super().commands(),
        ]

    def _draw_game(self, ui: Ui, box: Box) -> None:
        choices = self.choices
        form = Form(ui, box)
        form.game(self.memory.kind, self._choose_game)
        form.settings(self.settings, self._choose_settings, self._possible)
        self.map_row.draw(form, self.settings, self._choose_settings, self._possible)
        form.pace(choices.pace, setter(choices, "pace"))
        if not self.settings.has_opponents:
            form.choice("Race length", RACE_LENGTHS, choices.steps, setter(choices, "steps"), "{} steps".format)
        form.choice("Wins needed", range(1, 6), choices.wins, setter(choices, "wins"))
        start = box.cut_bottom(46, 8).inset(0, 2)
        for place, command in zip(box.cut_bottom(ROW).columns(1, 1, gap=8), self.commands(), strict=False):
            widgets.command_button(ui, place, command)
        widgets.button(ui, start, "Start", self._start, primary=True)

    def _seat_note(self, seat: int) -> str:
        if self.seats[seat] != HUMAN:
            return self.abouts.get(seat, "")
        person = self.seats[:seat].count(HUMAN)
        waits = self.choices.pace == TURN_BY_TURN
        keys = describe_controls(self.window.preferences, person, self.settings.actions, waits)
        others = f"gamepad {person + 1}" if person else "gamepad 1, or the mouse"
        return f"{keys}; or {others}"

    def _draw_players(self, ui: Ui, box: Box) -> None:
        names = self.memory.names
        for seat, name in enumerate(self.seats):
            who, called = Form(ui, box, 70).row(f"Seat {seat + 1}").columns(1, 1)
            choose = functools.partial(self._choose_player, seat)
            widgets.choice(ui, who, f"seat {seat}", self._offered(seat), name, choose)
            if name == HUMAN:
                rename = functools.partial(names.__setitem__, seat)
                widgets.text_field(ui, called, f"name {seat}", names[seat], rename, "Name")
            elif self.players.get(seat, name) != name:
                ui.canvas.text(self.players[seat], called.inset(10, 0))
            note = box.cut_top(22)
            ui.canvas.text(self._seat_note(seat), Box(who.x + 4, note.y - 4, note.right - who.x, 18), SMALL, MUTED)

    def draw(self, ui: Ui, box: Box) -> None:
        canvas = ui.canvas
        header(canvas, box, "Play", ABOUT)
        self._draw_game(ui, widgets.panel(canvas, box.cut_left(360, GAP), "The game"))
        players = box.cut_top(46 + len(self.seats) * (ROW + 30), GAP)
        self._draw_players(ui, widgets.panel(canvas, players, "The players"))
        rules, board = widgets.panel(canvas, box, "How to play").columns(1.5, 1)
        self.preview.draw(canvas, board.cut_top(min(board.h, 0.85 * board.w)), calm=True)
        is_race = not self.settings.has_opponents and NOBODY not in self.seats
        canvas.paragraphs(how_to_play(self.settings, self.choices.steps if is_race else 0), rules, BODY, MUTED)
