"""A run's weights playing, and the timeline that picks which weights."""

import functools
from collections.abc import Callable

from ai.agents.bot import Bot
from ai.viewer import transitions
from ai.viewer.feed import Feed
from ai.viewer.transitions import Transition
from game.core.kernel import Array
from game.options.formatting import figure, quantity, signed
from game.ui.board import policy_panels
from game.ui.board.overlay import Overlay
from game.ui.board.stage import Stage
from game.ui.toolkit import widgets
from game.ui.toolkit.box import Box
from game.ui.toolkit.focus import Ui
from game.ui.toolkit.theme import BACK, FAINT, LABEL, MUTED, SMALL, STRONG, TEXT, WARN
from game.ui.toolkit.transport import Transport

LINGER = 1.0  # seconds on a finished game
# By whether it plays as in training, and whether its bars are chances.
LEGENDS = {
    (False, False): "Bars are Q values: the return that it expects from each action.",
    (False, True): "Bars are its chance of each action.",
    (True, False): "A ? marks a move that was not its favourite. Percentages are each action's chance.",
    (True, True): "A ? marks a move that was not its favourite.",
}


class Playback:
    def __init__(self, feed: Feed, seed: int) -> None:
        self.feed, self.seed = feed, seed
        self.bot: Bot | None = None
        self.stage: Stage | None = None
        self.snapshot: policy_panels.PolicySnapshot | None = None
        self.overlay = Overlay()
        self.exploring = False
        self.chances: Array | None = None
        self.transition: Transition | None = None
        self._ended = 0.0

    def new_game(self, seed: int) -> None:
        self.seed, self._ended, self.transition = seed, 0.0, None
        if self.bot:
            self.stage = Stage(transitions.new_match(self.bot, seed))
            self._read()

    def _read(self) -> None:
        assert self.stage and self.bot
        match = self.stage.match
        self.snapshot = policy_panels.policy_snapshot(match, 0, self.bot)
        self.chances = self.bot.training_probabilities(match.view(0))[0] if self.exploring else None

    def toggle_exploring(self) -> None:
        self.exploring, self.transition = not self.exploring, None
        if self.stage:
            self._read()

    @property
    def finished(self) -> bool:
        return self._ended >= LINGER

    def step(self) -> None:
        stage, bot, snapshot = self.stage, self.bot, self.snapshot
        if stage and bot and snapshot and snapshot.output and not stage.match.over:
            actions = transitions.next_actions(stage.match, bot, self.exploring)
            stage.play_on_time(actions)
            if self.exploring:
                self.transition = transitions.transition(
                    bot, snapshot.output.values[0], snapshot.output.value[0], int(actions[0]), stage.match
                )
            self._read()

    def update(self, seconds: float, transport: Transport) -> None:
        if (bot := self.feed.bot) and bot is not self.bot:
            new_board = self.bot is None or bot.spec.board != self.bot.spec.board
            self.bot = bot
            if new_board:
                self.new_game(self.seed)
            self._read()
        if self.stage:
            self.stage.advance(seconds, self.stage.match.settings.pace * transport.speed)
            for _ in range(transport.turns_due(self.stage.glide)):
                self.step()
            self._ended += seconds * (self.stage.match.over and not transport.paused)
            self.overlay.update(self.stage.match.settings, self.snapshot)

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
        grid = self.overlay.draw(canvas, inside, self.stage, 0, self.snapshot, draw_stage)
        if self.transition and self.transition.explored:
            x, y = grid.centre(int(match.batch.x[0, 0]), int(match.batch.y[0, 0]))
            mark = Box(x + grid.tile * 0.3, y - grid.tile * 0.35, 0, 0).centred(20, 20)
            canvas.dot(mark.centre, 10, WARN)
            canvas.text("?", mark, STRONG, BACK, 0.5)

    def draw_action_values(self, ui: Ui, box: Box) -> None:
        """The bars, and below them what it expects and what it made of the last turn."""
        actions, output = self.feed.plan.settings.actions, self.snapshot.output if self.snapshot else None
        room = policy_panels.draw_action_values(ui, box, actions, output, chances=self.chances)
        if output is None:
            return
        facts = [("expects", figure(output.value[0]), TEXT)]
        if transition := self.transition:
            move = actions[transition.action]
            facts += [
                ("last move", f"{move} (explored)", WARN) if transition.explored else ("last move", move, TEXT),
                ("reward", quantity(transition.reward), TEXT),
                ("TD error δ", figure(transition.td_error), TEXT),
            ]
        for name, value, colour in facts:
            row = room.cut_top(20)
            ui.canvas.text(name, row, SMALL, MUTED)
            ui.canvas.text(value, row, LABEL, colour, 1)
        room.cut_top(8)
        ui.canvas.paragraph(LEGENDS[self.exploring, output.as_probabilities], room, SMALL, FAINT)

    def draw_timeline(self, ui: Ui, box: Box, name: str, wake: Callable[[], None]) -> None:
        feed, last = self.feed, len(self.feed.history)

        def go_to(place: int) -> None:
            feed.go_to(place)
            wake()

        spec = self.bot.spec if self.bot else None
        words = f"{quantity(spec.games)} games, {quantity(spec.steps)} steps" if spec else ""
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
