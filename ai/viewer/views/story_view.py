"""The first view: one game, what the learner could do at that age, one curve, and the milestones."""

import functools
import math
from collections.abc import Callable

from ai.viewer.story import glossary
from ai.viewer.story.facts import age_text
from ai.viewer.story.milestones import Milestone, headline
from ai.viewer.views import board, summary
from ai.viewer.views.viewing import Viewing
from game.options.formatting import signed
from game.ui.toolkit import widgets
from game.ui.toolkit.box import Box
from game.ui.toolkit.chart import draw_charts
from game.ui.toolkit.focus import Spot, Ui
from game.ui.toolkit.screen import Command
from game.ui.toolkit.theme import FAINT, GAP, LABEL, MUTED, PANEL, RADIUS, SMALL, STRONG, TEXT, TINY, TITLE, WARN

HEADLINE = TITLE._replace(size=30)
GAMES_SHOWN = 5
MILESTONE_ROW = 26
MILESTONE_ROWS = 3


class StoryView:
    title = "Story"
    key = "G"
    about = "One game at each age, from the untrained network to the newest."

    def __init__(self, viewing: Viewing, choose: Callable[[Milestone], object]) -> None:
        self.viewing = viewing
        self.choose = choose
        self.places: dict[str, Box] = {}  # where its panels were last drawn, for the tour
        self._board: board.BoardPanel | None = None

    def commands(self) -> list[Command]:
        return []

    def step(self) -> None:
        self.viewing.step()

    def update(self, seconds: float) -> None:
        self.viewing.play(seconds, may_hurry=True)

    def _draw_summary(self, ui: Ui, box: Box) -> None:
        canvas = ui.canvas
        show = self.viewing.show
        inside = widgets.panel(canvas, box)
        if show.snapshot is None:
            return
        top = inside.cut_top(22)
        ui.explain(top, glossary.ABOUT_AGE)
        top.cut_left(canvas.text(summary.moment_text(show), top, STRONG, ui.accent), GAP)
        canvas.text(summary.mode_text(show), top, SMALL, MUTED, 1)
        title = inside.cut_top(42, 4)
        ui.explain(title, "The last milestone that it had reached at this age.")
        words = headline(show.milestones, show.snapshot.steps)
        style = HEADLINE if canvas.width(words, HEADLINE) <= title.w else TITLE
        canvas.text(words, title, style)
        summary.draw_test(ui, inside.cut_top(summary.TEST_HEIGHT), show.feed.plan, self.viewing.test())

    def _draw_milestone(self, ui: Ui, box: Box, number: int, milestone: Milestone) -> None:
        canvas = ui.canvas
        snapshot = self.viewing.show.snapshot
        is_reached = snapshot is not None and milestone.steps <= snapshot.steps
        ui.explain(box, f"{milestone.evidence} Choose it to see before and after.")
        widgets.plate(ui, Spot(f"milestone {number}", box, functools.partial(self.choose, milestone)), PANEL)
        row = box.inset(5, 0)
        widgets.numbered_dot(canvas, row.cut_left(17, 7).centre, number, WARN if is_reached else FAINT)
        row.cut_right(canvas.text(age_text(milestone.steps).removesuffix(" steps"), row, TINY, FAINT, 1), 4)
        canvas.text(milestone.title, row, SMALL._replace(size=14), TEXT if is_reached else MUTED)

    def _draw_milestones(self, ui: Ui, box: Box) -> None:
        ui.explain(box, "Milestones are found in this run's own tests, so each run has its own.")
        inside = widgets.panel(ui.canvas, box, "Milestones")
        milestones = self.viewing.show.milestones
        if not milestones:
            ui.canvas.text("None yet. They appear as its tests show them.", inside.cut_top(22), SMALL, FAINT)
            return
        ui.canvas.text("choose one to see before and after", widgets.panel_room(box).cut_top(20), SMALL, FAINT, 1)
        for index, row in widgets.rows(ui, inside, "milestones", math.ceil(len(milestones) / 2), MILESTONE_ROW, 2):
            for place, half in enumerate(row.columns(1, 1), 2 * index):
                if place < len(milestones):
                    self._draw_milestone(ui, half, place + 1, milestones[place])

    def _draw_played(self, ui: Ui, box: Box) -> None:
        canvas = ui.canvas
        ui.explain(box, "How the games that you have just watched ended, from the youngest network to the oldest.")
        played = self.viewing.played
        if len(played) > GAMES_SHOWN:
            played = [played[round(place * (len(played) - 1) / (GAMES_SHOWN - 1))] for place in range(GAMES_SHOWN)]
        cards = box.columns(*[1] * GAMES_SHOWN, gap=6)
        if not played:
            canvas.fill(box, PANEL, RADIUS)
            canvas.text("The games that you have seen will be listed here.", box, SMALL, FAINT, 0.5)
        for game, card in zip(played, cards, strict=False):
            canvas.fill(card, PANEL, RADIUS)
            age, score, ending = card.inset(3, 5).rows(1, 1.15, 1, gap=0)
            canvas.text(age_text(game.steps), age, TINY, MUTED, 0.5)
            canvas.text(f"{self.viewing.feed.plan.settings.score} {signed(str(game.score))}", score, LABEL, TEXT, 0.5)
            colour = board.ending_colour(self.viewing.feed.plan.settings, game.won) if game.ending else MUTED
            canvas.text(glossary.ending_name(game.ending) or "still going", ending, TINY, colour, 0.5)

    def _hurried_speed(self) -> float:
        return self.viewing.speed if self.viewing.is_hurried else 0

    def draw_motion(self, ui: Ui) -> bool:
        if self._board is None:
            return self.viewing.playback is None
        if self._board.playback is not self.viewing.playback:
            return False
        self._board.redraw(ui, self._hurried_speed())
        return True

    def draw(self, ui: Ui, box: Box) -> None:
        viewing = self.viewing
        left, right = box.columns(1.2 if viewing.aspect > 1.3 else 1, 1)
        self._draw_played(ui, left.cut_bottom(58, 8))
        self.places = {
            "board": left,
            "summary": right.cut_top(136, GAP),
            "milestones": right.cut_bottom(46 + MILESTONE_ROWS * (MILESTONE_ROW + 2), GAP),
            "curve": right,
        }
        if playback := viewing.playback:
            title = "The network plays" if playback.bot else "A game from its training"
            self._board = board.BoardPanel(left, playback, viewing.overlay, title)
            self._board.draw(ui, self._hurried_speed())
        else:
            board.draw_waiting(ui.canvas, left, viewing.feed)
        self._draw_summary(ui, self.places["summary"])
        self._draw_milestones(ui, self.places["milestones"])
        snapshot = viewing.show.snapshot
        draw_charts(ui, [(right, viewing.analysis.story_plot)], snapshot.steps if snapshot else 0)
