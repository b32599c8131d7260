"""The timeline: a run's snapshots and milestones from step 0 to now, with the early ones spread out."""

import functools
import math
from collections.abc import Callable, Sequence
from pathlib import Path

from ai.viewer.feed import steps_of
from ai.viewer.story.facts import age_text
from ai.viewer.story.milestones import Milestone
from ai.viewer.story.show import Show
from game.ui.toolkit import widgets
from game.ui.toolkit.box import Box
from game.ui.toolkit.canvas import Canvas
from game.ui.toolkit.focus import Spot, Ui
from game.ui.toolkit.theme import FAINT, LABEL, MUTED, SMALL, WARN

HEIGHT = 40
ABOUT = "The run from its first step to now. Drag it, or press left and right, to see the network at another age."


def share_of(steps: float, now: float) -> float:
    return math.sqrt(min(max(steps, 0) / now, 1)) if now > 0 else 0


def _steps_now(show: Show) -> int:
    feed = show.feed
    tested = int(feed.columns["total_steps"][-1]) if feed.columns else 0
    return max(feed.newest.steps if feed.newest else 0, tested)


def _nearest(history: Sequence[Path], now: int, share: float) -> Path | None:
    """None for the newest."""
    places: dict[Path | None, float] = {None: 1.0}
    places |= {path: share_of(steps_of(path), now) for path in history if steps_of(path) < now}
    return min(places, key=lambda path: abs(places[path] - share))


def _neighbour(history: Sequence[Path], now: int, steps: int, direction: int) -> Path | None:
    if direction > 0:
        return next((path for path in history if steps < steps_of(path) < now), None)
    return next((path for path in reversed(history) if steps_of(path) < steps), next(iter(history), None))


def _draw_snapshots(canvas: Canvas, box: Box, history: Sequence[Path], now: int) -> None:
    rect = canvas.rect(box)
    for path in history:
        x = rect.x + round(share_of(steps_of(path), now) * rect.w)
        canvas.surface.fill(FAINT, (x, rect.y, max(round(canvas.scale), 1), rect.h))


def draw_timeline(ui: Ui, box: Box, name: str, show: Show, choose: Callable[[Milestone], object] | None = None) -> None:
    canvas = ui.canvas
    history = show.feed.history
    now = _steps_now(show)
    shown = show.snapshot.steps if show.snapshot else 0
    steps = steps_of(show.feed.moment) if show.feed.moment else shown
    ui.explain(box, ABOUT)
    line = box.cut_bottom(22)
    canvas.text("untrained", line.cut_left(62), SMALL, MUTED)
    canvas.text(f"now: {age_text(now)}", line.cut_right(112), LABEL, MUTED, 1)
    track = line.inset(8, 0)
    _draw_snapshots(canvas, Box(track.x, track.centre[1] + 4, track.w, 4), history, now)
    widgets.slider(
        ui,
        track,
        name,
        share_of(steps, now),
        lambda share: show.hold(_nearest(history, now, share)),
        lambda direction: show.hold(_neighbour(history, now, steps, direction)),
    )
    limit = track.right + 18
    for number, milestone in reversed(list(enumerate(show.milestones, 1))):
        x, y = track.at(share_of(milestone.steps, now), 0.5)
        limit = min(x, limit - 18)  # close ones make way for each other
        flag = Box(limit, y - 20, 0, 0).centred(18, 18)
        colour = WARN if milestone.steps <= steps else FAINT
        canvas.line([flag.centre, (x, y - 4)], colour)
        widgets.numbered_dot(canvas, flag.centre, number, colour)
        ui.explain(flag, f"{milestone.title}, after {age_text(milestone.steps)}. {milestone.evidence}")
        if choose:
            ui.add(Spot(f"flag {number}", flag, functools.partial(choose, milestone), focusable=False))
