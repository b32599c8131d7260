"""Records a baseline: who and what, then the rules, a practice game and the set."""

import functools

from game.catalog import GAMES
from game.scores.protocol import LEVELS, SET_SIZE, TURN_BY_TURN
from game.scores.store import RecordedSet, Scores
from game.settings import Settings
from game.sitting import measured_bout
from game.terms import Terms
from game.ui import widgets
from game.ui.box import Box
from game.ui.controls import describe_keys
from game.ui.focus import Spot, Ui
from game.ui.forms import game_row, pace_row, settings_rows
from game.ui.play import Play
from game.ui.screen import Screen, header
from game.ui.theme import ACCENTS, BODY, GAP, HEADING, MUTED, SMALL, STRONG, TEXT
from game.ui.window import Window
from game.words import counted


class Record(Screen):
    def __init__(
        self,
        window: Window,
        settings: Settings | None = None,
        name: str | None = None,
        level: str = LEVELS[0],
        pace: str = "normal",
        games: int = SET_SIZE.default,
    ) -> None:
        super().__init__(window)
        self.name, self.level, self.pace, self.games = name or window.preferences.name, level, pace, games
        self._choose(settings or next(iter(GAMES.values()))())
        self.uncover()

    def _choose(self, settings: Settings) -> None:
        self.settings, self.accent = settings, ACCENTS[settings.game]

    def uncover(self) -> None:
        self.unfinished = [known for known in Scores().sets() if 0 < known.begun < known.size]

    def _begin(self) -> None:
        scores, terms = Scores(), Terms.measured(self.settings, self.pace)
        self._brief(scores.open_set(scores.person(self.name), self.level, terms, self.games))

    def _brief(self, recorded: RecordedSet) -> None:
        self.window.push(Briefing(self.window, recorded))

    def draw(self, ui: Ui, box: Box) -> None:
        canvas = ui.canvas
        header(canvas, box, "Record a baseline", "Everyone plays the same games, so that scores can be compared.")
        left, right = box.columns(1, 1)
        form = widgets.panel(canvas, left, "A new set")
        widgets.text_field(
            ui,
            widgets.labelled(canvas, form, "Name"),
            "name",
            self.name,
            functools.partial(setattr, self, "name"),
            "Who is playing?",
        )
        widgets.choice(
            ui,
            widgets.labelled(canvas, form, "Experience"),
            "level",
            LEVELS,
            self.level,
            functools.partial(setattr, self, "level"),
        )
        game_row(ui, form, type(self.settings), lambda kind: self._choose(kind()))
        settings_rows(ui, form, self.settings, self._choose)
        pace_row(ui, form, self.pace, functools.partial(setattr, self, "pace"))
        widgets.choice(
            ui,
            widgets.labelled(canvas, form, "Games"),
            "games",
            sorted({3, 5, 10, 20, 50, self.games}),
            self.games,
            functools.partial(setattr, self, "games"),
        )
        canvas.paragraph(
            "A novice has played this game a few times at most. Someone experienced has practised it.",
            form.inset(0, 6),
            SMALL,
            MUTED,
        )
        widgets.button(ui, form.cut_bottom(46).inset(0, 2), "Begin", self._begin, primary=True)
        room = widgets.panel(canvas, right, "Sets to continue")
        if not self.unfinished:
            widgets.notice(canvas, room, "None", "A set that is left part way waits here.")
        for index, row in widgets.rows(ui, room, "sets", len(self.unfinished), 54):
            known = self.unfinished[index]
            widgets.plate(ui, Spot(known.id, row, functools.partial(self._brief, known)))
            top, bottom = row.inset(12, 7).rows(1, 1, gap=0)
            top.cut_right(canvas.text(f"{known.begun} of {known.size}", top, BODY, MUTED, 1), GAP)
            canvas.text(known.person.label, top, STRONG)
            canvas.text(str(known.terms), bottom, SMALL, MUTED)


class Briefing(Screen):
    """The rules on one screen."""

    def __init__(self, window: Window, recorded: RecordedSet) -> None:
        super().__init__(window)
        self.recorded, self.accent, self.practised = recorded, ACCENTS[recorded.terms.settings.game], recorded.begun > 0

    def _play(self, kind: str) -> None:
        recorded = self.recorded
        bout = measured_bout(recorded.person.name, recorded.terms, kind, recorded if kind == "set" else None)
        self.practised, self.focus.name = True, "start"
        self.window.open(
            "Setting up the game", lambda: Play(self.window, bout), instead_of=self if kind == "set" else None
        )

    def draw(self, ui: Ui, box: Box) -> None:
        canvas, recorded, settings = ui.canvas, self.recorded, self.recorded.terms.settings
        header(canvas, box, "The rules", str(recorded.terms))
        page = widgets.panel(canvas, box.centred(760, 540)).inset(22, 14)
        keys = [
            describe_keys(self.window.preferences, person, settings.actions, recorded.terms.pace == TURN_BY_TURN)
            for person in (0, 1)
        ]
        left = counted(recorded.size - recorded.begun, "game")
        again = f" You have met these games before, so this is marked as attempt {recorded.attempt}." * (
            recorded.attempt > 1
        )
        for title, sentences in (
            (settings.title, settings.how_to_play()),
            ("Keys", (f"{keys[0]}; or {keys[1]}; or a gamepad. Esc pauses.",)),
            (
                f"Your set, {recorded.person.name}",
                (
                    f"You have {left} to play. Score as much as you can in each.{again}",
                    "Every game counts from its first turn: leaving one counts as a death.",
                    "You can stop between games and continue later.",
                ),
            ),
        ):
            canvas.text(title, page.cut_top(28, 2), HEADING, TEXT)
            for sentence in sentences:
                canvas.paragraph(sentence, page, BODY, MUTED)
                page.cut_top(4)
            page.cut_top(12)
        practise, start = page.cut_bottom(42).columns(1, 1)
        buttons = [
            (practise, "Play a practice game", "practice", "practice"),
            (start, "Continue the set" if recorded.begun else "Start the set", "set", "start"),
        ]
        for place, words, kind, name in buttons[:: -1 if self.practised else 1]:
            widgets.button(
                ui,
                place,
                words,
                functools.partial(self._play, kind),
                primary=self.practised == (kind == "set"),
                name=name,
            )
