"""A table of people, groups and bots, with each mean and its interval drawn on one scale."""

import functools
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass

from game.options.formatting import between, figure, quantity
from game.scores.baselines import Standing, bot_standing, lead_over, seeds_played
from game.scores.tables import usual_bots
from game.session.conditions import Conditions
from game.ui.toolkit import widgets
from game.ui.toolkit.box import Box
from game.ui.toolkit.canvas import Canvas
from game.ui.toolkit.focus import Spot, Ui
from game.ui.toolkit.plots import ticks
from game.ui.toolkit.theme import BODY, FAINT, LABEL, MUTED, RAISED, SERIES, SMALL, STRONG, TEXT, TINY
from game.ui.window import Window

COLOURS = {"group": SERIES[0], "bot": SERIES[1], "person": SERIES[2]}
COLUMNS = (1.9, 3.4, 0.8, 0.9, 1.6, 3.7)
COLUMNS_WITH_LEADS = (1.6, 3.1, 0.9, 1.6, 1.7, 3.1)
ROW = 30
ROW_GAP = 2
SCROLL_BAR = 13


class BotStandings:
    """Bots play people's seeds in background jobs. Each bot has a standing once its job is done."""

    def __init__(self, window: Window) -> None:
        self._window = window
        self._known: dict[tuple[str, Conditions, int], Future[Standing]] = {}
        self._jobs: list[Future[Standing]] = []

    def measure(self, conditions: Conditions, people: Sequence[Standing], extra: Sequence[str] = ()) -> None:
        """The usual bots and `extra` take the place of any that were measured before."""
        registry = self._window.services.registry
        games = seeds_played(people)
        subjects = [(name, conditions, games) for name in (*usual_bots(registry, conditions.settings), *extra)]
        for subject in subjects:
            if subject not in self._known:
                self._known[subject] = self._window.prepare(functools.partial(bot_standing, registry, *subject))
        self._jobs = [self._known[subject] for subject in subjects]

    @property
    def is_complete(self) -> bool:
        return all(job.done() for job in self._jobs)

    def ready(self) -> list[Standing]:
        """The best first."""
        bots = [job.result() for job in self._jobs if job.done() and not job.exception()]
        return sorted(bots, key=lambda bot: -bot.mean)

    def check(self) -> None:
        """Raises, once, the reason why a bot has no standing."""
        for job in self._jobs:
            if job.done() and job.exception():
                self._jobs.remove(job)
                job.result()


@dataclass(frozen=True)
class Scale:
    box: Box
    low: float
    high: float

    def x(self, value: float) -> float:
        return self.box.at(min(max((value - self.low) / (self.high - self.low), 0), 1), 0)[0]


def _draw_interval(canvas: Canvas, scale: Scale, y: float, standing: Standing) -> None:
    colour = COLOURS[standing.kind]
    if standing.interval:
        left, right = map(scale.x, standing.interval)
        canvas.fill(Box(left, y - 1.5, right - left, 3), colour, 1.5)
        for end, x, side in zip(standing.interval, (left, right), (-1, 1), strict=True):
            if not scale.low <= end <= scale.high:
                canvas.polygon([(x, y - 5), (x, y + 5), (x + 8 * side, y)], colour)
    canvas.dot((scale.x(standing.mean), y), 5.5, colour)


def _cells(row: Box, with_leads: bool) -> list[Box]:
    """The lead takes the place of the number of games, which is then the same for all."""
    if with_leads:
        name, note, mean, interval, games, scale = row.columns(*COLUMNS_WITH_LEADS)
    else:
        name, note, games, mean, interval, scale = row.columns(*COLUMNS)
    return [name.inset(8, 0), note, games.inset(8, 0), mean.inset(-12, 0), interval.inset(8, 0), scale.inset(14, 0)]


def draw_standings(
    ui: Ui,
    box: Box,
    standings: Sequence[Standing],
    measure: str,
    leads_of: Standing | None = None,
    open_set: Callable[[str], object] | None = None,
) -> None:
    """`leads_of` is a person whose lead over each bot is shown. `open_set` takes the id of a set that is pressed."""
    canvas = ui.canvas
    room = widgets.panel(canvas, box)
    heads = room.cut_top(26, 2)
    heads.w -= SCROLL_BAR
    name, _, games, mean, interval, axis = _cells(heads, leads_of is not None)
    canvas.text("Who", name, LABEL, MUTED)
    canvas.text(f"{leads_of.name}'s lead" if leads_of else "Games", games, LABEL, MUTED, 1)
    canvas.text(f"Mean {measure}", mean, LABEL, MUTED, 1)
    canvas.text("95% interval", interval, LABEL, MUTED, 1)

    means = [standing.mean for standing in standings]
    margin = max((max(means) - min(means)) * 0.2, 1)
    scale = Scale(axis, min(means) - margin, max(means) + margin)
    for value in ticks(scale.low, scale.high, 6):
        canvas.fill(Box(scale.x(value), room.y, 1, min(room.h, (ROW + ROW_GAP) * len(standings))), RAISED)
        canvas.text(quantity(value), Box(scale.x(value) - 30, axis.y, 60, axis.h), TINY, MUTED, 0.5)

    shows_focus = open_set or (ROW + ROW_GAP) * len(standings) > room.h  # else it would seem to single a row out
    for index, row in widgets.rows(ui, room, "standings", len(standings), ROW, ROW_GAP):
        standing = standings[index]
        name, note, games, mean, interval, _ = _cells(Box(row.x, row.y, heads.w, row.h), leads_of is not None)
        press = functools.partial(open_set, standing.set_id) if open_set and standing.set_id else None
        if ui.add(Spot(f"standing {index}", row, press)) and shows_focus:
            canvas.fill(Box(row.x - 4, row.y + 4, 3, row.h - 8), ui.accent)
        canvas.text(standing.name, name, STRONG, COLOURS[standing.kind])
        canvas.text(standing.note or standing.kind, note, SMALL, MUTED)
        if leads_of is None:
            canvas.text(f"{standing.games:,}", games, BODY, MUTED, 1)
        elif standing.kind == "bot":
            lead = lead_over(standing, leads_of)
            canvas.text(str(lead), games, BODY, TEXT if lead.is_clear else FAINT, 1)
        canvas.text(figure(standing.mean), mean, STRONG, TEXT, 1)
        canvas.text(between(standing.interval), interval, SMALL, MUTED, 1)
        _draw_interval(canvas, scale, row.centre[1], standing)
