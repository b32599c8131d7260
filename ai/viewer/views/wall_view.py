"""The wall: many small games, all at one age or with a row for each age."""

import math
import time

from ai.viewer.feed import Snapshot
from ai.viewer.games.wall import Cohort, Wall
from ai.viewer.story import glossary, show
from ai.viewer.story.facts import age_text, measure_text, result_at
from ai.viewer.story.milestones import headline
from ai.viewer.views import board, summary
from ai.viewer.views.thumbnail import Thumbnail
from ai.viewer.views.viewing import Viewing
from game.core.rng import fresh_seed
from game.ui.toolkit.box import Box
from game.ui.toolkit.canvas import Canvas
from game.ui.toolkit.focus import Ui
from game.ui.toolkit.screen import Command
from game.ui.toolkit.theme import BAD, GAP, GOOD, LABEL, MUTED, SMALL, STRONG, TEXT, TINY, TITLE

SIZES = (16, 40, 64)
FEWEST_ROWS = 4
ROOM = (1000, 480)  # the shape that the rows are chosen for, in units
PAINTING_SECONDS = 0.0012  # of a frame; boards that have had to wait go first in the next
LONGEST_ROUND = 14.0  # seconds, while later snapshots are waiting
LONGEST_ROUND_OF_AGES = 30.0
AGE_LABELS = 108
SPACING = 6
ABOUT = "Each board is a different game. A finished one shows its score: green is a win."


def columns_for(count: int, aspect: float, whole_rows: bool) -> int:
    """The number that leaves the boards largest. Whole rows are worth slightly smaller ones."""

    def merit(columns: int) -> float:
        height = min(ROOM[0] / columns / aspect, ROOM[1] / math.ceil(count / columns))
        if count % columns == 0:
            return height
        return 0 if whole_rows else 0.85 * height

    return max(range(1, count // FEWEST_ROWS + 1), key=merit)


class WallView:
    title = "Wall"
    key = "W"
    about = "Many games at once, so that luck evens out: all at one age, or a row for each age."

    def __init__(self, viewing: Viewing) -> None:
        self.viewing = viewing
        self.size = SIZES[1]
        self.by_age = False
        self.wall: Wall | None = None
        self._thumbnails: list[Thumbnail] = []
        self._columns = 1
        self._drawn: Wall | None = None
        self._subject: tuple[object, ...] = ()  # what the round was started for
        self._round = 0

    def _toggle_ages(self) -> None:
        self.by_age = not self.by_age

    def _next_size(self) -> None:
        self.size = SIZES[(SIZES.index(self.size) + 1) % len(SIZES)]

    def commands(self) -> list[Command]:
        return [
            Command("A", "All at one age" if self.by_age else "A row for each age", self._toggle_ages),
            Command("Z", f"{self.size} games", self._next_size),
        ]

    def step(self) -> None:
        if self.wall:
            self.wall.step()

    def _ages(self, rows: int) -> list[Snapshot] | None:
        """None while any is being loaded."""
        feed = self.viewing.feed
        paths = show.ages(feed.history, feed.columns, feed.plan.settings.score, rows)
        snapshots = [snapshot for path in paths if (snapshot := feed.snapshot(path))]
        return snapshots if len(snapshots) == len(paths) else None

    def _new_wall(self, snapshot: Snapshot, columns: int) -> Wall | None:
        seed = fresh_seed() // 2  # leaves room for the seeds after it
        if not self.by_age:
            return Wall.of_one_age(snapshot, self.size, seed)
        ages = self._ages(self.size // columns)
        return None if ages is None else Wall.of_ages(ages or [snapshot], columns, seed)

    def _start_round(self, snapshot: Snapshot) -> bool:
        columns = columns_for(self.size, self.viewing.aspect, self.by_age)
        wall = self._new_wall(snapshot, columns)
        if wall:
            self.wall = wall
            self._columns = columns
            self._thumbnails = [
                Thumbnail(cohort, game) for cohort in wall.cohorts for game in range(len(cohort.endings))
            ]
        return wall is not None

    def _speed(self, wall: Wall) -> float:
        viewing = self.viewing
        if self.by_age or not viewing.is_hurried:
            return viewing.transport.speed
        return max(viewing.show.hurried_speed(wall.seconds), 2)

    def update(self, seconds: float) -> None:
        viewing = self.viewing
        viewing.show.update()
        snapshot = viewing.show.snapshot
        if snapshot is None or snapshot.bot is None:
            return
        subject = (viewing.show.number, self._round, self.size, self.by_age)
        if subject != self._subject and self._start_round(snapshot):
            self._subject = subject
        wall = self.wall
        if wall is None or subject != self._subject or viewing.transport.paused:
            return
        wall.update(seconds, self._speed(wall))
        if self.by_age:
            is_outdated = viewing.feed.history[-1:] != [wall.cohorts[-1].snapshot.path]
            if wall.finished or (is_outdated and wall.seconds > LONGEST_ROUND_OF_AGES):
                self._round += 1
        elif wall.finished or (viewing.is_hurried and wall.seconds > LONGEST_ROUND):
            viewing.show.advance()

    def _draw_heading(self, ui: Ui, box: Box, wall: Wall) -> None:
        canvas = ui.canvas
        viewing = self.viewing
        going, won, lost = wall.tally()
        canvas.text(f"{going} playing", box.cut_right(84), STRONG, MUTED, 1)
        if viewing.feed.plan.settings.has_opponents:
            canvas.text(f"{lost} lost", box.cut_right(64), STRONG, BAD, 1)
            canvas.text(f"{won} won", box.cut_right(64), STRONG, GOOD, 1)
        elif not self.by_age:
            canvas.text(f"mean score {wall.mean_score():.1f}", box.cut_right(128), STRONG, TEXT, 1)
        if self.by_age:
            box.cut_left(canvas.text("A row for each age", box, TITLE._replace(size=20)), 14)
            canvas.text("The games in a column start alike.", box, SMALL, MUTED)
            return
        title = headline(viewing.show.milestones, wall.cohorts[0].snapshot.steps)
        box.cut_left(canvas.text(title, box, TITLE._replace(size=20)), 14)
        box.cut_left(canvas.text(summary.moment_text(viewing.show), box, STRONG, ui.accent), 14)
        canvas.text(summary.mode_text(viewing.show), box, SMALL, MUTED)

    def _draw_age(self, ui: Ui, box: Box, cohort: Cohort) -> None:
        feed = self.viewing.feed
        score = feed.plan.settings.score
        ui.explain(box, f"The age of this row's network, and its mean {score} in its test then. {glossary.ABOUT_AGE}")
        age, result = box.centred(box.w, 34).rows(1, 1, gap=0)
        ui.canvas.text(age_text(cohort.snapshot.steps) if cohort.snapshot.steps else "untrained", age, LABEL, TEXT, 1)
        test = result_at(feed.plan.settings, feed.columns, cohort.snapshot.steps)
        if test and score in test.measures:
            words = f"mean {measure_text(score, test.measures[score])}"
            if cohort.snapshot.board != feed.plan.settings and (size := cohort.snapshot.board.board()):
                words += f" on {size.replace('x', '×')}"
            ui.canvas.text(words, result, TINY, MUTED, 1)

    def _paint_stale(self, canvas: Canvas, wall: Wall) -> list[Thumbnail]:
        """Returns those that there was time for."""
        stale = [each for each, turn in zip(self._thumbnails, wall.turns(), strict=True) if each.painted_turn != turn]
        stale.sort(key=lambda thumbnail: thumbnail.painted_at)
        deadline = time.perf_counter() + PAINTING_SECONDS
        for count, thumbnail in enumerate(stale, 1):
            thumbnail.paint(canvas)
            if time.perf_counter() > deadline:
                return stale[:count]
        return stale

    def _draw_boards(self, ui: Ui, box: Box, wall: Wall) -> None:
        canvas = ui.canvas
        largest = wall.cohorts[-1].batch.states[0]
        width = int(largest["width"])
        height = int(largest["height"])
        lines = math.ceil(len(self._thumbnails) / self._columns)
        labels = AGE_LABELS if self.by_age else 0
        tile = min(((box.w - labels) / self._columns - SPACING) / width, (box.h / lines - SPACING) / height)
        pixels = max(int(tile * canvas.scale), 1)
        size = (pixels * width, pixels * height)
        pitch_x = size[0] / canvas.scale + SPACING
        pitch_y = size[1] / canvas.scale + SPACING
        block = box.centred(labels + self._columns * pitch_x, lines * pitch_y)
        for first in range(0, len(self._thumbnails), self._columns):
            line = block.cut_top(pitch_y)
            if self.by_age:
                self._draw_age(ui, line.cut_left(labels - GAP, GAP), self._thumbnails[first].cohort)
            for thumbnail in self._thumbnails[first : first + self._columns]:
                place = line.cut_left(pitch_x)
                thumbnail.move_to(canvas.rect(place).topleft, size)
                if place.has(ui.pointer):
                    ui.explain(place, thumbnail.about())
        self._paint_stale(canvas, wall)
        for thumbnail in self._thumbnails:
            thumbnail.show(canvas)
        self._drawn = wall

    def draw_motion(self, ui: Ui) -> bool:
        if self.wall is None or self.wall is not self._drawn:
            return False
        for thumbnail in self._paint_stale(ui.canvas, self.wall):
            thumbnail.show(ui.canvas)
        return True

    def draw(self, ui: Ui, box: Box) -> None:
        snapshot = self.viewing.show.snapshot
        if snapshot and snapshot.bot is None:
            board.draw_no_weights(ui.canvas, box)
        elif self.wall is None:
            board.draw_waiting(ui.canvas, box, self.viewing.feed)
        else:
            ui.explain(box, ABOUT)
            self._draw_heading(ui, box.cut_top(28, 6), self.wall)
            self._draw_boards(ui, box, self.wall)
