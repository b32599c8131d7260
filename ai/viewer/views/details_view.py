"""The expert's panels: the observation, the action values, the last transition and four curves."""

import math

from ai.viewer.games.playback import Playback
from ai.viewer.story import curves, facts, glossary
from ai.viewer.views import board, summary
from ai.viewer.views.viewing import Viewing
from game.options.formatting import figure, quantity
from game.ui.board import policy_panels
from game.ui.board.policy_snapshot import PolicySnapshot
from game.ui.toolkit.box import Box
from game.ui.toolkit.chart import draw_charts
from game.ui.toolkit.focus import Ui
from game.ui.toolkit.screen import Command
from game.ui.toolkit.theme import FAINT, GAP, LABEL, MUTED, SMALL, TEXT, TINY, WARN, Colour

ABOUT_SHAPING = "What it was rewarded for at this age. Shaping changes what it learns from, and never a score."


def _policy_facts(playback: Playback) -> list[tuple[str, str, Colour]]:
    policy = playback.policy
    assert policy.output
    rows = [("expects", figure(policy.output.value[0]), TEXT)]
    if transition := playback.transition:
        move = playback.last_move + (" (explored)" if transition.explored else "")
        rows.append(("last move", move, WARN if transition.explored else TEXT))
        rows.append(("reward", quantity(transition.reward), TEXT))
        rows.append(("TD error δ", figure(transition.td_error), TEXT))
    return rows


class DetailsView:
    title = "Details"
    key = "D"
    about = "The expert's panels: what the network is fed, what it wants, and all its curves."

    def __init__(self, viewing: Viewing) -> None:
        self.viewing = viewing
        self.shows_paper = False
        self._board: board.BoardPanel | None = None
        self._turn: PolicySnapshot | None = None  # the one that the panels were last drawn for
        self._pointing_areas: tuple[Box, ...] = ()  # where pointing marks a tile on the board

    def _toggle_paper(self) -> None:
        self.shows_paper = not self.shows_paper

    def commands(self) -> list[Command]:
        viewing = self.viewing
        return [
            Command("H", "Its own heatmaps" if self.shows_paper else "The paper's heatmaps", self._toggle_paper),
            Command("E", "As in a test" if viewing.exploring else "As in training", viewing.toggle_exploring),
            viewing.overlay.command(),
        ]

    def step(self) -> None:
        self.viewing.step()

    def update(self, seconds: float) -> None:
        self.viewing.play(seconds, may_hurry=False)

    def _draw_wants(self, ui: Ui, box: Box, playback: Playback) -> None:
        room = policy_panels.draw_action_values(ui, box, playback.policy, chances=playback.chances())
        for name, value, colour in _policy_facts(playback):
            row = room.cut_top(18)
            ui.explain(row, glossary.about(name))
            ui.canvas.text(name, row, SMALL, MUTED)
            ui.canvas.text(value, row, LABEL, colour, 1)
        if playback.bot:
            room.cut_top(4)
            ui.explain(room, ABOUT_SHAPING)
            for line in ui.canvas.lines(facts.reward_text(self.viewing.feed.plan, playback.bot), room.w, TINY):
                if room.h > 8:
                    ui.canvas.text(line, room.cut_top(14), TINY, FAINT)

    def _draw_game(self, ui: Ui, box: Box, playback: Playback) -> None:
        if playback.bot:
            self._draw_wants(ui, box.cut_right(212, GAP), playback)
        maps = box.cut_right(max(box.w * 0.54, 440), GAP)
        title = summary.moment_text(self.viewing.show) + (", as in training" if playback.exploring else "")
        self._board = board.BoardPanel(box, playback, self.viewing.overlay, title)
        self._turn = playback.policy
        grid = self._board.draw(ui)
        self._pointing_areas = (maps, grid.box)
        if self.shows_paper and playback.policy.encoding.name != "paper":
            policy_panels.draw_observation(ui, maps, playback.paper, grid, "The paper's inputs, which it is not given")
        else:
            policy_panels.draw_observation(ui, maps, playback.policy, grid)

    def _moment(self) -> float:
        """Where the age on show lies on the curves: past their end if it is the newest, or is not known."""
        viewing = self.viewing
        snapshot = viewing.show.snapshot
        if snapshot is None or not viewing.show.is_behind:
            return math.inf
        if curves.axis_of(viewing.feed.plan.config) == "steps":
            return snapshot.steps
        return snapshot.bot.spec.games if snapshot.bot else math.inf

    def draw_motion(self, ui: Ui) -> bool:
        playback = self.viewing.playback
        is_pointing = any(area.has(ui.pointer) for area in self._pointing_areas)
        if self._board is None or playback is None or playback.policy is not self._turn or is_pointing:
            return False
        self._board.redraw(ui)
        return True

    def draw(self, ui: Ui, box: Box) -> None:
        viewing = self.viewing
        plots = viewing.analysis.plots
        places = box.cut_bottom(max(box.h * 0.3, 160), GAP).columns(*[1] * len(plots))
        if viewing.playback:
            self._draw_game(ui, box, viewing.playback)
        else:
            board.draw_waiting(ui.canvas, box, viewing.feed)
        draw_charts(ui, list(zip(places, plots, strict=True)), self._moment())
