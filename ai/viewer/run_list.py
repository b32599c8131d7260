"""A run's row on the Train screen."""

import time
from typing import Any, NamedTuple

from ai.learners.registry import LEARNERS
from ai.training.run_folder import Run
from ai.viewer.run_commands import state_colour
from ai.viewer.story import facts
from game.catalog import GAMES
from game.options.formatting import ago, figure
from game.ui.toolkit import widgets
from game.ui.toolkit.box import Box
from game.ui.toolkit.canvas import Canvas
from game.ui.toolkit.chart import draw_sparkline
from game.ui.toolkit.theme import BAD, FAINT, GAP, MUTED, SMALL, STRONG, TEXT

HEIGHT = 58


class Listed(NamedTuple):
    run: Run
    summary: dict[str, Any]

    @classmethod
    def of(cls, run: Run) -> "Listed":
        return cls(run, run.summary())

    @property
    def is_damaged(self) -> bool:
        return bool(self.summary["state"] == "damaged")

    @property
    def aids(self) -> str:
        return facts.known_aids_text(self.summary["aids"])

    @property
    def about(self) -> str:
        """What has gone wrong with it, or else what it is, with its aids first so that they are never cut off."""
        return self.summary["reason"] or f"{self.aids} · {self.summary['about']}"


def draw_run(canvas: Canvas, row: Box, listed: Listed) -> None:
    summary = listed.summary
    state = summary["state"]
    inside = row.inset(12, 8)
    if not listed.is_damaged:
        best, age = inside.cut_right(76, GAP).rows(1, 1, gap=0)
        if summary["best"] is not None:
            canvas.text(f"best {figure(summary['best'])}", best, STRONG._replace(size=14), TEXT, 1)
        if summary["updated"]:
            canvas.text(ago(time.time() - summary["updated"]), age, SMALL, FAINT, 1)
        curve = inside.cut_right(96, GAP).inset(0, 4)
        draw_sparkline(canvas, curve, summary["curve"], GAMES[summary["game"]].accent)
    words = state if state in ("damaged", "finished") else f"{state} {summary['done']:.0%}"
    top, bottom = inside.rows(1, 1, gap=0)
    widgets.badge(canvas, top.cut_right(112), words, state_colour(state))
    canvas.text(listed.run.name, top, STRONG)
    canvas.text(listed.about, bottom, SMALL, BAD if summary["reason"] else MUTED)


def draw_example(canvas: Canvas, card: Box, listed: Listed) -> None:
    summary = listed.summary
    game = GAMES[summary["game"]]
    inside = card.inset(12, 8)
    draw_sparkline(canvas, inside.cut_right(64, GAP).inset(0, 4), summary["curve"], game.accent)
    top, bottom = inside.rows(1, 1, gap=0)
    canvas.text(listed.run.name, top, STRONG)
    canvas.text(f"{game.title} · {LEARNERS[summary['learner']].title} · {listed.aids}", bottom, SMALL, MUTED)
