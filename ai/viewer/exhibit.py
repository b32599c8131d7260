"""A run's weights playing, and the timeline that picks which weights."""

import functools
from collections.abc import Callable

from ai import rehearsal
from ai.bots import Bot
from ai.feed import Feed
from ai.rehearsal import Lesson
from game.kernel import Array
from game.ui import mind, widgets
from game.ui.box import Box
from game.ui.focus import Ui
from game.ui.lens import Lens
from game.ui.stage import Stage
from game.ui.theme import BACK, FAINT, LABEL, MUTED, SMALL, STRONG, TEXT, WARN
from game.ui.transport import Transport
from game.words import figure, quantity, signed

LINGER = 1.0  # seconds on a finished game
# By whether it plays as in training, and whether its bars are chances.
LEGENDS = {
    (False, False): "Bars are Q values: the return that it expects from each action.",
    (False, True): "Bars are its chance of each action.",
    (True, False): "A ? marks a move that was not its favourite. Percentages are each action's chance.",
    (True, True): "A ? marks a move that was not its favourite.",
}


class Exhibit:
    def __init__(self, feed: Feed, seed: int) -> None:
        self.feed, self.seed = feed, seed
        self.bot: Bot | None = None
        self.stage: Stage | None = None
        self.reading: mind.Reading | None = None
        self.lens = Lens()
        self.exploring = False
        self.chances: Array | None = None
        self.lesson: Lesson | None = None
        self._ended = 0.0

    def deal(self, seed: int) -> None:
        self.seed, self._ended, self.lesson = seed, 0.0, None
        if self.bot:
            self.stage = Stage(rehearsal.new_match(self.bot, seed))
            self._read()

    def _read(self) -> None:
        assert self.stage and self.bot
        match = self.stage.match
        self.reading = mind.read_mind(match, 0, self.bot)
        self.chances = self.bot.training_chances(match.view(0))[0] if self.exploring else None

    def toggle_exploring(self) -> None:
        self.exploring, self.lesson = not self.exploring, None
        if self.stage:
            self._read()

    @property
    def finished(self) -> bool:
        return self._ended >= LINGER

    def step(self) -> None:
        stage, bot, reading = self.stage, self.bot, self.reading
        if stage and bot and reading and reading.thought and not stage.match.over:
            actions = rehearsal.next_actions(stage.match, bot, self.exploring)
            stage.play_on_time(actions)
            if self.exploring:
                self.lesson = rehearsal.lesson(
                    bot, reading.thought.values[0], reading.thought.worth[0], int(actions[0]), stage.match
                )
            self._read()

    def update(self, seconds: float, transport: Transport) -> None:
        if (bot := self.feed.bot) and bot is not self.bot:
            new_board = self.bot is None or bot.card.board != self.bot.card.board
            self.bot = bot
            if new_board:
                self.deal(self.seed)
            self._read()
        if self.stage:
            self.stage.advance(seconds, self.stage.match.settings.pace * transport.speed)
            for _ in range(transport.turns_due(self.stage.glide)):
                self.step()
            self._ended += seconds * (self.stage.match.over and not transport.paused)
            self.lens.update(self.stage.match.settings, self.reading)

    def draw_board(self, ui: Ui, box: Box, title: str) -> None:
        canvas, inside = ui.canvas, widgets.panel(ui.canvas, box)
        if not self.stage:
            widgets.notice(canvas, inside, "No weights yet", "They appear here as soon as the run begins to train.")
            return
        match, top = self.stage.match, inside.cut_top(20, 4)
        ending = f"{match.outcome(0).ending} · " if match.over else ""
        standing = f"{ending}{match.settings.score} {signed(str(match.score(0)))}"
        top.cut_right(canvas.text(standing, top, STRONG._replace(size=14), TEXT, 1), 8)
        canvas.text(title, top, LABEL, MUTED)
        draw_stage = functools.partial(self.stage.draw, canvas, calm=ui.calm)
        grid = self.lens.draw(canvas, inside, self.stage, 0, self.reading, draw_stage)
        if self.lesson and self.lesson.explored:
            x, y = grid.centre(int(match.table.x[0, 0]), int(match.table.y[0, 0]))
            mark = Box(x + grid.tile * 0.3, y - grid.tile * 0.35, 0, 0).centred(20, 20)
            canvas.dot(mark.centre, 10, WARN)
            canvas.text("?", mark, STRONG, BACK, 0.5)

    def draw_wants(self, ui: Ui, box: Box) -> None:
        """The bars, and below them what it expects and what it made of the last turn."""
        actions, thought = self.feed.plan.settings.actions, self.reading.thought if self.reading else None
        room = mind.draw_wants(ui, box, actions, thought, chances=self.chances)
        if thought is None:
            return
        facts = [("expects", figure(thought.worth[0]), TEXT)]
        if lesson := self.lesson:
            move = actions[lesson.action]
            facts += [
                ("last move", f"{move} (explored)", WARN) if lesson.explored else ("last move", move, TEXT),
                ("reward", quantity(lesson.reward), TEXT),
                ("TD error δ", figure(lesson.td_error), TEXT),
            ]
        for name, value, colour in facts:
            row = room.cut_top(20)
            ui.canvas.text(name, row, SMALL, MUTED)
            ui.canvas.text(value, row, LABEL, colour, 1)
        room.cut_top(8)
        ui.canvas.paragraph(LEGENDS[self.exploring, thought.as_chances], room, SMALL, FAINT)

    def draw_timeline(self, ui: Ui, box: Box, name: str, wake: Callable[[], None]) -> None:
        feed, last = self.feed, len(self.feed.history)

        def go_to(place: int) -> None:
            feed.go_to(place)
            wake()

        card = self.bot.card if self.bot else None
        words = f"{quantity(card.games)} games, {quantity(card.steps)} steps" if card else ""
        ui.canvas.text("start", box.cut_left(40), SMALL, FAINT)
        when, ink = ("at", ui.accent) if feed.moment else ("now:", MUTED)
        ui.canvas.text(f"{when} {words}", box.cut_right(205), SMALL, ink, 1)
        widgets.slider(
            ui,
            box.inset(6, 0),
            name,
            feed.place / last if last else 1,
            lambda share: go_to(round(share * last)),
            lambda step: go_to(feed.place + step),
        )
