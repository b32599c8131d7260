"""Records a baseline: who and what, then the rules, a practice game and the set."""

import functools

from game.catalog import GAMES
from game.core.settings import Settings
from game.options.formatting import counted
from game.scores.protocol import EXPERIENCE_LEVELS, SET_SIZE
from game.scores.saving import set_session
from game.scores.store import RecordedSet, Scores
from game.session.conditions import Conditions
from game.session.pace import TURN_BY_TURN
from game.session.session import measured_session
from game.ui.input.controls import describe_controls
from game.ui.screens.editor.map_row import MapRow
from game.ui.screens.forms import Form, setter
from game.ui.screens.play import Play
from game.ui.screens.set_result import SetResult
from game.ui.toolkit import widgets
from game.ui.toolkit.box import Box
from game.ui.toolkit.focus import Spot, Ui
from game.ui.toolkit.screen import Command, header
from game.ui.toolkit.theme import BODY, GAP, HEADING, MUTED, SMALL, STRONG, TEXT
from game.ui.window import Window, WindowScreen

SET_SIZES = (3, 5, 10, 20, 50)
ABOUT_EXPERIENCE = "A novice has played this game a few times at most. Someone experienced has practised it."


class Record(WindowScreen):
    def __init__(
        self,
        window: Window,
        settings: Settings | None = None,
        name: str | None = None,
        level: str = EXPERIENCE_LEVELS[0],
        pace: str = "normal",
        games: int = SET_SIZE.default,
    ) -> None:
        super().__init__(window)
        self.name = name or window.preferences.name
        self.level = level
        self.pace = pace
        self.games = games
        self.sizes = sorted({*SET_SIZES, games})
        self._map_row = MapRow()
        self._choose(settings or next(iter(GAMES.values()))())
        self.uncover()

    def _choose(self, settings: Settings) -> None:
        self.settings = settings
        self.accent = settings.accent

    def uncover(self) -> None:
        self.unfinished = [known for known in Scores().sets() if known.is_part_way]

    def _begin(self) -> None:
        scores = Scores()
        conditions = Conditions.measured(self.settings, self.pace)
        self._brief(scores.open_set(scores.person(self.name), self.level, conditions, self.games))

    def _brief(self, recorded: RecordedSet) -> None:
        self.window.push(Briefing(self.window, recorded))

    def draw(self, ui: Ui, box: Box) -> None:
        canvas = ui.canvas
        header(canvas, box, "Record a baseline", "Everyone plays the same games, so that scores can be compared.")
        left, right = box.columns(1, 1)
        if not self.unfinished:
            left = box.centred(left.w, left.h)
        form = Form(ui, widgets.panel(canvas, left, "A new set"))
        form.text("Name", self.name, setter(self, "name"), "Who is playing?")
        form.choice("Experience", EXPERIENCE_LEVELS, self.level, setter(self, "level"))
        form.game(type(self.settings), lambda kind: self._choose(kind()))
        form.settings(self.settings, self._choose)
        self._map_row.draw(form, self.settings, self._choose)
        form.pace(self.pace, setter(self, "pace"))
        form.choice("Games", self.sizes, self.games, setter(self, "games"))
        canvas.paragraph(ABOUT_EXPERIENCE, form.box.inset(0, 6), SMALL, MUTED)
        widgets.button(ui, form.box.cut_bottom(46).inset(0, 2), "Begin", self._begin, primary=True)
        if self.unfinished:
            self._draw_unfinished(ui, widgets.panel(canvas, right, "Sets to continue"))

    def _draw_unfinished(self, ui: Ui, room: Box) -> None:
        canvas = ui.canvas
        for index, row in widgets.rows(ui, room, "sets", len(self.unfinished), 54):
            known = self.unfinished[index]
            widgets.plate(ui, Spot(known.id, row, functools.partial(self._brief, known)))
            top, bottom = row.inset(12, 7).rows(1, 1, gap=0)
            top.cut_right(canvas.text(f"{known.begun} of {known.size}", top, BODY, MUTED, 1), GAP)
            canvas.text(known.person.label, top, STRONG)
            canvas.text(str(known.conditions), bottom, SMALL, MUTED)


class SetPlay(Play):
    """The games of a set, and then its result in place of the form that began it."""

    def __init__(self, window: Window, recorded: RecordedSet) -> None:
        super().__init__(window, set_session(recorded), recorded)
        self.recorded = recorded

    def _answers(self) -> list[Command]:
        if self.session.has_next:
            return [Command("N", "Next game", self.next_game), Command("Esc", "Stop for now", self.window.pop)]
        return [Command("Esc", "See the set's result", self._show_result)]

    def _show_result(self) -> None:
        window = self.window
        window.pop()
        form = window.top if isinstance(window.top, Record) else None
        window.open("Adding up the set", lambda: SetResult(window, self.recorded), instead_of=form)


class Briefing(WindowScreen):
    """The rules on one screen."""

    def __init__(self, window: Window, recorded: RecordedSet) -> None:
        super().__init__(window)
        self.recorded = recorded
        self.accent = recorded.conditions.settings.accent
        self.practised = recorded.begun > 0
        self.focus.name = "start" if self.practised else "practice"

    def _practise(self) -> None:
        spec = measured_session(self.recorded.person.name, self.recorded.conditions, "practice")
        self.practised = True
        self.focus.name = "start"
        self.window.open("Setting up the game", lambda: Play(self.window, spec, self.recorded))

    def _start(self) -> None:
        self.window.open("Setting up the game", lambda: SetPlay(self.window, self.recorded), instead_of=self)

    def _sections(self) -> dict[str, tuple[str, ...]]:
        recorded = self.recorded
        settings = recorded.conditions.settings
        waits = recorded.conditions.pace == TURN_BY_TURN
        describe = functools.partial(describe_controls, self.window.preferences, actions=settings.actions, waits=waits)
        task = f"You have {counted(recorded.size - recorded.begun, 'game')} to play. Score as much as you can in each."
        if recorded.attempt > 1:
            task += f" You have met these games before, so this is marked as attempt {recorded.attempt}."
        return {
            settings.title: settings.how_to_play(),
            "Controls": (
                f"{describe(0)}; or {describe(1)}. Esc pauses.",
                f"{describe(0, device='gamepad')}. {describe(0, device='mouse')}.",
            ),
            f"Your set, {recorded.person.name}": (
                task,
                "Every game counts from its first turn: leaving one counts as a death.",
                "You can stop between games and continue later.",
            ),
        }

    def draw(self, ui: Ui, box: Box) -> None:
        canvas = ui.canvas
        header(canvas, box, "The rules", str(self.recorded.conditions))
        page = widgets.panel(canvas, box.centred(860, 580)).inset(22, 14)
        for title, sentences in self._sections().items():
            canvas.text(title, page.cut_top(28, 2), HEADING, TEXT)
            canvas.paragraphs(sentences, page, BODY, MUTED)
            page.cut_top(12)
        left, right = page.cut_bottom(42).columns(1, 1)
        start = "Continue the set" if self.recorded.begun else "Start the set"
        widgets.button(ui, left, "Play a practice game", self._practise, not self.practised, "practice")
        widgets.button(ui, right, start, self._start, self.practised, "start")
