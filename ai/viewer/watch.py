"""One run: its weights playing, what they see and want, and its curves."""

import functools
import time

from ai.training.export import Handicap, export_bot
from ai.training.launcher import launch
from ai.training.run_folder import Run, fresh_name
from ai.viewer import curves
from ai.viewer.feed import Feed
from ai.viewer.playback import Playback
from ai.viewer.run_commands import Troubles, chart_saving, state_colour, training_commands
from ai.viewer.side_by_side import SideBySide
from game.core.rng import fresh_seed
from game.core.settings import Settings
from game.options.errors import UserError
from game.options.formatting import duration, quantity
from game.scores import baselines
from game.scores.baselines import Standing
from game.scores.store import Scores
from game.session.conditions import Conditions
from game.session.pace import PACES
from game.session.session import Seat, casual_session, measured_session
from game.ui.board import policy_panels
from game.ui.screens.play import Play
from game.ui.toolkit import widgets
from game.ui.toolkit.box import Box
from game.ui.toolkit.chart import draw_charts
from game.ui.toolkit.dialogs import Dialog, Prompt, choose_from
from game.ui.toolkit.focus import Ui
from game.ui.toolkit.jobs import Repeating
from game.ui.toolkit.screen import Command, header
from game.ui.toolkit.theme import BAD, GAP, MUTED, SMALL
from game.ui.toolkit.transport import Transport
from game.ui.window import Window, WindowScreen

POLL = 0.25  # seconds


class Watch(WindowScreen):
    animated = True

    def __init__(self, window: Window, run: Run) -> None:
        super().__init__(window)
        self.run, self.feed = run, Feed(run)
        self.accent = self.feed.plan.settings.accent
        self.playback, self.transport = Playback(self.feed, fresh_seed()), Transport(2)
        self.plots = curves.run_plots(self.feed.plan, {}, [])
        self._people: tuple[Settings | None, list[tuple[str, Standing]]] = (None, [])
        self._plotted: tuple[object, ...] = ()
        self._troubles, self._failure = Troubles(window), ""

    def opened(self) -> None:
        self.poller = Repeating(self._poll, POLL)

    def close(self) -> None:
        self.poller.stop()
        self.playback.overlay.choose("")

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
        playback, transport = self.playback, self.transport.commands(self.playback.step)
        return [
            transport[0],
            Command("E", "Greedy" if playback.exploring else "As in training", playback.toggle_exploring),
            playback.overlay.command(),
            Command("P", "Play it", self._play_it),
            Command("L", "Set my line", self._ask_pace),
            *training_commands(self.window, self.run, self.feed.plan, self.feed.status),
            *transport[1:],
            Command("N", "Next game", lambda: playback.new_game(fresh_seed())),
            Command("S", "Side by side", self._side_by_side),
            Command("B", "Save as a bot", self._save_bot),
            chart_saving(self.window, self.run.name, lambda: self.plots),
            *super().commands(),
        ]

    def _play_it(self) -> None:
        if (bot := self.playback.bot) is None:
            raise UserError("There are no weights to play against yet.")
        board = bot.spec.board
        seats = [Seat(self.window.preferences.name), *[Seat(self.run.name, bot)] * max(board.per_board - 1, 1)]
        self.window.open("Setting up the game", lambda: Play(self.window, casual_session(board, seats)))

    def _ask_pace(self) -> None:
        def play(pace: str) -> None:
            spec = measured_session(self.window.preferences.name, Conditions.measured(self.feed.board, pace), "line")
            self.window.open("Setting up the game", lambda: Play(self.window, spec))

        text = f"{self.window.preferences.name}, play {self.feed.board} as the bot is tested."
        text += " Your mean becomes a line on its curves."
        paces = sorted(PACES, key=lambda pace: pace != "normal")
        choose_from(self.window, "Set my line", {pace.capitalize(): pace for pace in paces}, play, text)

    def _side_by_side(self) -> None:
        moments = (self.feed.moment or next(iter(self.feed.history), None), None)
        self.window.open("Loading both", lambda: SideBySide(self.window, (self.run, self.run), moments))

    def _save_bot(self) -> None:
        def save(name: str) -> None:
            export_bot(self.run, name, Handicap(), self.feed.moment)
            self.window.tell(f"'{name.strip()}' is now among the opponents in Play.")

        self.window.push(
            Prompt(self.window, "Save this moment as a bot", "", fresh_name(self.run.name[:50] + "-bot"), "Save", save)
        )

    def update(self, seconds: float) -> None:
        feed, playback = self.feed, self.playback
        self.poller.check()
        playback.update(seconds, self.transport)
        if playback.finished:
            playback.new_game(fresh_seed())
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
        feed, playback, plan = self.feed, self.playback, self.feed.plan
        about = f"{plan.config.describe(plan.settings)} · {self.feed.board.variant()}"
        self._draw_status(ui, header(ui.canvas, box, self.run.name, about, keep=370))
        playback.draw_timeline(ui, box.cut_bottom(26, 6), "timeline", self.poller.wake)
        charts = box.cut_bottom(max(box.h * 0.31, 170), GAP).columns(1, 1, 1, 1)
        wants, observation = box.cut_right(212, GAP), box.cut_right(max(box.w * 0.47, 410), GAP)
        title = "Earlier weights" if feed.moment else "Newest weights"
        playback.draw_board(ui, box, f"{title}, as in training" if playback.exploring else title)
        playback.draw_action_values(ui, wants)
        if playback.snapshot and playback.stage:
            policy_panels.draw_observation(ui, observation, playback.snapshot, playback.stage.grids[0])
        else:
            widgets.panel(ui.canvas, observation, "What the network sees")
        moment = getattr(playback.bot.spec, curves.axis_of(plan.config)) if feed.moment and playback.bot else None
        draw_charts(ui, list(zip(charts, self.plots, strict=True)), moment)
