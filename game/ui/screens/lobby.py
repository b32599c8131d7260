"""Sets up a game: the rules, the speed, and who sits where."""

import functools

from game.catalog import GAMES
from game.core.settings import Settings
from game.session.match import Match
from game.session.pace import TURN_BY_TURN
from game.session.replay import Setup
from game.session.session import HUMAN, RACE_STEPS, Seat, casual_session, usual_players, usual_rival, warm_up
from game.storage.names import tidy_name
from game.ui.board.stage import Stage
from game.ui.input.controls import describe_controls
from game.ui.screens.forms import Form, setter
from game.ui.screens.play import Play
from game.ui.toolkit import widgets
from game.ui.toolkit.box import Box
from game.ui.toolkit.focus import Ui
from game.ui.toolkit.screen import header
from game.ui.toolkit.theme import BODY, FAINT, GAP, MUTED, ROW, SMALL
from game.ui.window import Window, WindowScreen

NOBODY = "nobody"
RACE_LENGTHS = (100, 250, RACE_STEPS, 1000, 2500)
RACE_RULE = "In a race both players get the same maze and clock, and the higher score wins."


class Lobby(WindowScreen):
    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self.focus.name = "Start"
        self.able_players = functools.cache(window.services.registry.names)
        self.names = [window.preferences.name, "Player 2", "Player 3", "Player 4"]
        self.pace = "normal"
        self.steps = RACE_STEPS
        for kind in GAMES.values():
            warm_up(kind(), [])
        self._choose_game(next(iter(GAMES.values())))

    def _choose_game(self, kind: type[Settings]) -> None:
        settings = kind.of(kind.for_fun)
        self.accent = kind.accent
        self.seats = usual_players(self.window.services.registry, settings)
        self._choose_settings(settings)

    def _choose_settings(self, settings: Settings) -> None:
        self.settings = settings
        self.wins = settings.rounds
        self.preview = Stage(Match(Setup(settings, 0, ("",) * settings.per_board)))
        usual = usual_rival(self.window.services.registry, settings)
        self.seats = [name if name in self._offered(seat) else usual for seat, name in enumerate(self.seats)]

    def _offered(self, seat: int) -> list[str]:
        players = [HUMAN, *self.able_players(self.settings)]
        needed = self.settings.seating(2).per_board
        return players if seat < needed else [*players, NOBODY]

    def _possible(self, settings: Settings) -> bool:
        """A race offers only boards that its bot can play."""
        bots = set(self.seats) - {HUMAN, NOBODY}
        return settings.ladder != self.settings.ladder or bots <= set(self.able_players(settings))

    def _start(self) -> None:
        taken = [(index, name) for index, name in enumerate(self.seats) if name != NOBODY]
        settings = self.settings.seating(len(taken))
        registry = self.window.services.registry
        if self.seats[0] == HUMAN:
            self.window.preferences.name = tidy_name(self.names[0])

        def build() -> Play:
            seats = [
                Seat(tidy_name(self.names[index])) if name == HUMAN else Seat(name, registry.load(name, settings))
                for index, name in taken
            ]
            return Play(self.window, casual_session(settings, seats, self.steps, pace=self.pace, wins=self.wins))

        self.window.open("Getting the players ready", build)

    def _draw_game(self, ui: Ui, box: Box) -> None:
        form = Form(ui, box)
        form.game(type(self.settings), self._choose_game)
        form.settings(self.settings, self._choose_settings, self._possible)
        form.pace(self.pace, setter(self, "pace"))
        if not self.settings.has_opponents:
            form.choice("Race length", RACE_LENGTHS, self.steps, setter(self, "steps"), "{} steps".format)
        form.choice("Wins needed", range(1, 6), self.wins, setter(self, "wins"))
        widgets.button(ui, box.cut_bottom(46, GAP).inset(0, 2), "Start", self._start, primary=True)
        self.preview.draw(ui.canvas, box.inset(0, 6), calm=True)

    def _draw_players(self, ui: Ui, box: Box) -> None:
        for seat, name in enumerate(self.seats):
            who, called = Form(ui, box, 70).row(f"Seat {seat + 1}").columns(1, 1)
            choose = functools.partial(self.seats.__setitem__, seat)
            rename = functools.partial(self.names.__setitem__, seat)
            widgets.choice(ui, who, f"seat {seat}", self._offered(seat), name, choose)
            note = box.cut_top(22)
            if name == HUMAN:
                widgets.text_field(ui, called, f"name {seat}", self.names[seat], rename, "Name")
                person = self.seats[:seat].count(HUMAN)
                waits = self.pace == TURN_BY_TURN
                keys = describe_controls(self.window.preferences, person, self.settings.actions, waits)
                others = f"gamepad {person + 1}" if person else "gamepad 1, or the mouse"
                ui.canvas.text(f"{keys}; or {others}", Box(who.x + 4, note.y - 4, note.w, 18), SMALL, FAINT)

    def draw(self, ui: Ui, box: Box) -> None:
        canvas = ui.canvas
        header(canvas, box, "Play", "Any seat takes a person, a script, a shipped bot or one of your runs.")
        left, right = box.columns(2, 3)
        self._draw_game(ui, widgets.panel(canvas, left, "The game"))
        players = right.cut_top(52 + len(self.seats) * (ROW + 30), GAP)
        self._draw_players(ui, widgets.panel(canvas, players, "The players"))
        rules = widgets.panel(canvas, right, "How to play")
        sentences = list(self.settings.how_to_play())
        if not self.settings.has_opponents:
            sentences.append(RACE_RULE)
        for sentence in sentences:
            canvas.paragraph(sentence, rules, BODY, MUTED)
            rules.cut_top(7)
