"""One run: its weights playing, what they see and want, and its curves."""

import functools
import time

from ai import curves
from ai.export import Manner, export_bot
from ai.feed import Feed
from ai.runs import Run, fresh_name
from ai.training import launch
from ai.viewer.deeds import Troubles, chart_saving, state_colour, training_commands
from ai.viewer.exhibit import Exhibit
from ai.viewer.side_by_side import SideBySide
from game.errors import UserError
from game.scores import baselines
from game.scores.baselines import Standing
from game.scores.protocol import PACES
from game.scores.store import Scores
from game.settings import Settings
from game.sitting import Seat, casual_bout, measured_bout
from game.streams import fresh_seed
from game.terms import Terms
from game.ui import mind, widgets
from game.ui.box import Box
from game.ui.chart import draw_charts
from game.ui.dialogs import Dialog, Prompt, choose_from
from game.ui.focus import Ui
from game.ui.jobs import Repeating
from game.ui.play import Play
from game.ui.screen import Command, Screen, header
from game.ui.theme import ACCENTS, BAD, GAP, MUTED, SMALL
from game.ui.transport import Transport
from game.ui.window import Window
from game.words import duration, quantity

POLL = 0.25  # seconds


class Watch(Screen):
    animated = True

    def __init__(self, window: Window, run: Run) -> None:
        super().__init__(window)
        self.run, self.feed = run, Feed(run)
        self.accent = ACCENTS[self.feed.plan.settings.game]
        self.exhibit, self.transport = Exhibit(self.feed, fresh_seed()), Transport(2)
        self.plots = curves.run_plots(self.feed.plan, {}, [])
        self._people: tuple[Settings | None, list[tuple[str, Standing]]] = (None, [])
        self._plotted: tuple[object, ...] = ()
        self._troubles, self._failure = Troubles(window), ""

    def opened(self) -> None:
        self.poller = Repeating(self._poll, POLL)

    def close(self) -> None:
        self.poller.stop()
        self.exhibit.lens.choose("")

    def uncover(self) -> None:
        self._people = (None, [])  # a line may just have been set

    def _poll(self) -> bool:
        feed = self.feed
        if feed.poll():
            return True
        people = self._people
        if people[0] != self.feed.board:
            try:
                people = self._people = (self.feed.board, baselines.lines(Scores(), self.feed.board))
            except UserError as error:
                people = self._people = (self.feed.board, [])
                self.window.tell(str(error), BAD)
        if (subject := (id(feed.columns), feed.plan, people)) != self._plotted:
            self._plotted = subject
            try:
                self.plots = curves.run_plots(feed.plan, feed.columns, people[1])
            except LookupError as error:
                self.window.tell(f"{self.run.metrics} lacks a column that this run needs: {error}", BAD)
        return False

    def commands(self) -> list[Command]:
        exhibit, transport = self.exhibit, self.transport.commands(self.exhibit.step)
        return [
            transport[0],
            Command("E", "Greedy" if exhibit.exploring else "As in training", exhibit.toggle_exploring),
            exhibit.lens.command(),
            Command("P", "Play it", self._play_it),
            Command("L", "Set my line", self._ask_pace),
            *training_commands(self.window, self.run, self.feed.plan, self.feed.status),
            *transport[1:],
            Command("N", "Next game", lambda: exhibit.deal(fresh_seed())),
            Command("S", "Side by side", self._side_by_side),
            Command("B", "Save as a bot", self._save_bot),
            chart_saving(self.window, self.run.name, lambda: self.plots),
            *super().commands(),
        ]

    def _play_it(self) -> None:
        if (bot := self.exhibit.bot) is None:
            raise UserError("There are no weights to play against yet.")
        board = bot.card.board
        seats = [Seat(self.window.preferences.name), *[Seat(self.run.name, bot)] * max(board.per_board - 1, 1)]
        self.window.open("Setting up the game", lambda: Play(self.window, casual_bout(board, seats)))

    def _ask_pace(self) -> None:
        def play(pace: str) -> None:
            bout = measured_bout(self.window.preferences.name, Terms.measured(self.feed.board, pace), "line")
            self.window.open("Setting up the game", lambda: Play(self.window, bout))

        text = f"{self.window.preferences.name}, play {self.feed.board} as the bot is tested."
        text += " Your mean becomes a line on its curves."
        paces = sorted(PACES, key=lambda pace: pace != "normal")
        choose_from(self.window, "Set my line", {pace.capitalize(): pace for pace in paces}, play, text)

    def _side_by_side(self) -> None:
        moments = (self.feed.moment or next(iter(self.feed.history), None), None)
        self.window.open("Loading both", lambda: SideBySide(self.window, (self.run, self.run), moments))

    def _save_bot(self) -> None:
        def save(name: str) -> None:
            export_bot(self.run, name, Manner(), self.feed.moment)
            self.window.tell(f"'{name.strip()}' is now among the opponents in Play.")

        self.window.push(
            Prompt(self.window, "Save this moment as a bot", "", fresh_name(self.run.name[:50] + "-bot"), "Save", save)
        )

    def update(self, seconds: float) -> None:
        feed, exhibit = self.feed, self.exhibit
        self.poller.check()
        exhibit.update(seconds, self.transport)
        if exhibit.finished:
            exhibit.deal(fresh_seed())
        self._troubles.note(feed.trouble)
        reason = feed.status.reason if feed.status.state == "failed" else ""
        if reason and reason != self._failure:
            answers = [
                Command("T", "Resume from the last checkpoint", functools.partial(launch, self.run)),
                Command("Esc", "Leave it", lambda: None),
            ]
            self.window.push(Dialog(self.window, "Training has failed", reason, answers))
        self._failure = reason

    def _draw_status(self, ui: Ui, box: Box) -> None:
        status, plan = self.feed.status, self.feed.plan
        words = [f"{quantity(status.spent)} of {quantity(plan.budget)} {plan.config.unit}"]
        if status.state == "training" and status.seconds_left is not None:
            words += [f"{quantity(status.steps_per_second)} steps/s", f"{duration(status.seconds_left)} left"]
        elif status.state == "starting" and time.time() - status.updated > 4:
            words = ["its code is compiled on first use"]
        elif status.state == "queued":
            words = ["waiting for a free core"]
        else:
            words.append(f"in {duration(status.seconds)}")
        box.cut_right(ui.canvas.text(" · ".join(words), box, SMALL, MUTED, 1), 12)
        place = box.cut_right(ui.canvas.width(status.state, SMALL) + 18)
        widgets.badge(ui.canvas, place, status.state, state_colour(status.state))

    def draw(self, ui: Ui, box: Box) -> None:
        feed, exhibit, plan = self.feed, self.exhibit, self.feed.plan
        about = f"{plan.config.describe(plan.settings)} · {self.feed.board.variant()}"
        self._draw_status(ui, header(ui.canvas, box, self.run.name, about, keep=370))
        exhibit.draw_timeline(ui, box.cut_bottom(26, 6), "timeline", self.poller.wake)
        charts = box.cut_bottom(max(box.h * 0.31, 170), GAP).columns(1, 1, 1, 1)
        wants, sight = box.cut_right(212, GAP), box.cut_right(max(box.w * 0.47, 410), GAP)
        title = "Earlier weights" if feed.moment else "Newest weights"
        exhibit.draw_board(ui, box, f"{title}, as in training" if exhibit.exploring else title)
        exhibit.draw_wants(ui, wants)
        if exhibit.reading and exhibit.stage:
            mind.draw_sight(ui, sight, exhibit.reading, exhibit.stage.grids[0])
        else:
            widgets.panel(ui.canvas, sight, "What the network sees")
        moment = getattr(exhibit.bot.card, curves.axis_of(plan.config)) if feed.moment and exhibit.bot else None
        draw_charts(ui, list(zip(charts, self.plots, strict=True)), moment)
