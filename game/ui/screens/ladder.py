"""A game's ladder, and the matches on it."""

import contextlib
import functools

from game.catalog import GAMES
from game.core.kernel import Array
from game.core.settings import Settings
from game.options.errors import UserError
from game.scores.progress import stars_of
from game.scores.store import Scores
from game.session.coaching import Coach
from game.session.ladder import DUMMY, GOALS, Rung, Stars, is_open, ladder_session, next_rung, rungs, stars_for
from game.session.match import Match
from game.session.replay import Setup
from game.storage.names import tidy_name
from game.ui.board.stage import Stage
from game.ui.input.controls import control_names
from game.ui.screens import hud
from game.ui.screens.forms import Form
from game.ui.screens.play import Play
from game.ui.screens.result import Goal, Result
from game.ui.toolkit import widgets
from game.ui.toolkit.box import Box
from game.ui.toolkit.dialogs import Prompt
from game.ui.toolkit.focus import Spot, Ui
from game.ui.toolkit.screen import Command, header
from game.ui.toolkit.theme import BODY, FAINT, GAP, HEADING, LABEL, MUTED, ROW, SMALL, STRONG, TEXT, WARN
from game.ui.window import Window, WindowScreen


def known_stars(window: Window) -> dict[str, Stars]:
    """Scores that cannot be read keep nobody from playing. The result says why the game was not saved."""
    with contextlib.suppress(UserError, OSError):
        return stars_of(Scores(), window.preferences.name)
    return {}


def climb(window: Window, kind: type[Settings]) -> "LadderMatch":
    """The match that the person has reached."""
    ladder = rungs(window.services.registry, kind)
    return LadderMatch(window, ladder, next_rung(ladder, known_stars(window)))


def ladder_summaries(window: Window) -> dict[type[Settings], str]:
    """For Home: where the person is on each ladder that they have begun to climb."""
    stars = known_stars(window)
    summaries = {}
    for kind in GAMES.values():
        ladder = rungs(window.services.registry, kind)
        if earned := sum(len(stars.get(rung.id, ())) for rung in ladder):
            place = f"Match {next_rung(ladder, stars).number} of {len(ladder)}"
            summaries[kind] = f"{place} · {earned} of {len(GOALS) * len(ladder)} stars"
    return summaries


class LadderMatch(Play):
    def __init__(self, window: Window, ladder: list[Rung], rung: Rung) -> None:
        self.ladder = ladder
        self.rung = rung
        super().__init__(window, ladder_session(window.services.registry, rung, window.preferences.name))

    def _show_new_game(self) -> None:
        super()._show_new_game()
        self.coach = None if self.rung.level else Coach(self.session.match, 0)
        self.stage.hints = self.coach is not None

    def _play_turn(self, actions: Array) -> None:
        super()._play_turn(actions)
        if self.coach:
            self.coach.notice(int(actions[0]))

    def _title(self) -> tuple[str, str]:
        rung = self.rung
        details = (rung.level or "first steps", rung.settings.map_name if rung.has_own_arena else "")
        return f"Match {rung.number} of {len(self.ladder)}", " · ".join(filter(None, details))

    def _go_up(self, rung: Rung) -> None:
        self.window.open(f"Calling {rung.title}", lambda: LadderMatch(self.window, self.ladder, rung), instead_of=self)

    def _see_ladder(self) -> None:
        if any(isinstance(screen, Ladder) for screen in self.window.stack):
            self.window.pop()
        else:
            self.window.open("Opening the ladder", lambda: Ladder(self.window, type(self.spec.settings)), self)

    def _pause_answers(self) -> list[Command]:
        return [*super()._pause_answers(), Command("L", "The ladder", lambda: self._leave(self._see_ladder))]

    def _answers(self) -> list[Command]:
        ladder = Command("L", "The ladder", self._see_ladder)
        leave = Command("Esc", "Leave", self.window.pop)
        if 0 not in self.session.match.winners():
            return [Command("R", "Try again", self.next_game), *self._looks_back(), ladder, leave]
        answers = [Command("R", "Play it again", self.next_game), *self._looks_back(), ladder, leave]
        if self.rung is not self.ladder[-1]:
            above = self.ladder[self.rung.number]
            answers.insert(0, Command("N", f"Next: {above.title}", functools.partial(self._go_up, above)))
        return answers

    def _result(self) -> Result:
        result = super()._result()
        match = self.session.match
        if 0 in match.winners():
            stars = stars_for(True, match.knockouts(0), match.turn / match.settings.pace)
            result.goals = [Goal(goal, goal in stars) for goal in GOALS]
            if self.rung is self.ladder[-1]:
                result.title = f"You are the {match.settings.title} champion!"
        return result

    def _draw_stage(self, ui: Ui, box: Box) -> None:
        if self.coach:
            advice = self.coach.advice(control_names(self.window.preferences, 0, ui.device))
            if alert := self.stage.alert():
                advice = f"{alert}! Make for the middle."
            hud.draw_advice(ui.canvas, box.cut_top(34, 10), advice, self.accent)
        super()._draw_stage(ui, box)


class Ladder(WindowScreen):
    """Every match, from the bottom up, with the stars won on it."""

    def __init__(self, window: Window, kind: type[Settings]) -> None:
        super().__init__(window)
        registry = window.services.registry
        self.ladders = {game: rungs(registry, game) for game in GAMES.values()}
        every_rung = [rung for ladder in self.ladders.values() for rung in ladder]
        self.previews = {rung.id: _preview(window, rung) for rung in every_rung}
        self._choose_game(kind)
        self.focus.name = self.shown.id

    def _choose_game(self, kind: type[Settings]) -> None:
        self.kind = kind
        self.accent = kind.accent
        self.ladder = self.ladders[kind]
        self.uncover()

    def uncover(self) -> None:
        self.stars = known_stars(self.window)
        self.shown = next_rung(self.ladder, self.stars)

    def _play(self, rung: Rung) -> None:
        if is_open(self.ladder, self.stars, rung):
            self.window.open(f"Calling {rung.title}", lambda: LadderMatch(self.window, self.ladder, rung))
        else:
            self.window.tell(f"Win match {rung.number - 1} first.", WARN)

    def _ask_name(self) -> None:
        def change(name: str) -> None:
            self.window.preferences.name = tidy_name(name)

        about = "Each name has its own stars."
        self.window.push(Prompt(self.window, "Who is playing?", about, self.window.preferences.name, "Done", change))

    def commands(self) -> list[Command]:
        return [Command("C", "Change who is playing", self._ask_name), *super().commands()]

    def _draw_rung(self, ui: Ui, box: Box, rung: Rung) -> None:
        canvas = ui.canvas
        if widgets.plate(ui, Spot(rung.id, box, functools.partial(self._play, rung))):
            self.shown = rung
        opened = is_open(self.ladder, self.stars, rung)
        top, bottom = box.inset(12, 9).rows(1, 1, gap=2)
        top.cut_left(canvas.text(str(rung.number), top, STRONG, ui.accent if opened else FAINT), 8)
        canvas.text(rung.title, top, STRONG, TEXT if opened else FAINT)
        for seat in range(len(rung.rivals), 0, -1):
            self.previews[rung.id].draw_portrait(canvas, bottom.cut_right(24), seat)
        if not opened:
            canvas.sprite("lock", bottom.cut_left(22).centre, 22)
            return
        for goal in GOALS:
            star = "star" if goal in self.stars.get(rung.id, ()) else "star-empty"
            canvas.sprite(star, bottom.cut_left(22, 3).centre, 22)

    def _draw_levels(self, ui: Ui, box: Box) -> None:
        levels = list(dict.fromkeys(rung.level for rung in reversed(self.ladder)))
        for level, row in zip(levels, box.rows(*[1] * len(levels), gap=8), strict=True):
            ui.canvas.text(level.capitalize() or "Learn", row.cut_top(20, 3), LABEL, MUTED)
            of_level = [rung for rung in self.ladder if rung.level == level]
            for rung, cell in zip(of_level, row.columns(0.8, 1, 1.25, gap=10), strict=False):
                self._draw_rung(ui, cell, rung)

    def _draw_shown(self, ui: Ui, box: Box) -> None:
        canvas = ui.canvas
        rung = self.shown
        preview = self.previews[rung.id]
        arena = f" · {rung.settings.map_name}" if rung.has_own_arena else ""
        canvas.text(f"Match {rung.number}{arena}", box.cut_top(28, 4), HEADING)
        for goal in reversed(GOALS):
            row = box.cut_bottom(24)
            is_met = goal in self.stars.get(rung.id, ())
            canvas.sprite("star" if is_met else "star-empty", row.cut_left(20, 8).centre, 20)
            canvas.text(goal, row, BODY, TEXT if is_met else MUTED)
        for seat in range(len(rung.rivals), 0, -1):
            row = box.cut_bottom(56, 2)
            preview.draw_portrait(canvas, row.cut_left(36, 10), seat)
            canvas.text(rung.rivals[seat - 1] if rung.level else DUMMY, row.cut_top(20), STRONG, preview.colour(seat))
            canvas.paragraph(preview.abouts[seat] or "A script to practise on.", row, SMALL, MUTED)
        box.cut_bottom(8)
        preview.draw(canvas, box, calm=True)

    def draw(self, ui: Ui, box: Box) -> None:
        earned = sum(len(self.stars.get(rung.id, ())) for rung in self.ladder)
        detail = f"{self.window.preferences.name} has {earned} of {len(GOALS) * len(self.ladder)} stars"
        corner = header(ui.canvas, box, "The ladder", detail, keep=340)
        Form(ui, corner.centred(corner.w, ROW), 56).game(self.kind, self._choose_game)
        side = box.cut_right(340, GAP)
        self._draw_levels(ui, widgets.panel(ui.canvas, box).inset(0, 4))
        self._draw_shown(ui, widgets.panel(ui.canvas, side))


def _preview(window: Window, rung: Rung) -> Stage:
    stage = Stage(Match(Setup(rung.settings, rung.number, ("", *rung.rivals))))
    stage.abouts = ["", *(window.services.registry.about(name, rung.settings) for name in rung.rivals)]
    return stage
