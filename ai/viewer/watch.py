"""One run, in four views that share a header and a timeline."""

import functools

from ai.agents.locations import fresh_name
from ai.training.export import Handicap, export_bot
from ai.training.launcher import launch
from ai.training.run_folder import Run
from ai.viewer.feed import Snapshot
from ai.viewer.polling import PollingScreen
from ai.viewer.run_commands import chart_saving, play_against, state_colour, training_commands
from ai.viewer.side_by_side import open_side_by_side
from ai.viewer.story import facts
from ai.viewer.story.milestones import Milestone
from ai.viewer.story.show import first_from, last_by
from ai.viewer.views import timeline
from ai.viewer.views.details_view import DetailsView
from ai.viewer.views.network_view import NetworkView
from ai.viewer.views.story_view import StoryView
from ai.viewer.views.tour import Tour
from ai.viewer.views.viewing import View, Viewing
from ai.viewer.views.wall_view import WallView
from game.options.errors import UserError
from game.session.conditions import Conditions
from game.session.pace import PACES
from game.session.session import measured_session
from game.ui.screens.play import Play
from game.ui.toolkit import widgets
from game.ui.toolkit.box import Box
from game.ui.toolkit.dialogs import Dialog, Prompt, choose_from, dismissal
from game.ui.toolkit.focus import Spot, Ui
from game.ui.toolkit.screen import Command
from game.ui.toolkit.theme import BACK, GAP, LINE, MUTED, PANEL, RAISED, SMALL, STRONG, TEXT, TITLE
from game.ui.window import Window

FIRST_POLL = 0.04  # seconds, until there is something to play
TAB = 106


class Watch(PollingScreen):
    animated = True

    def __init__(self, window: Window, run: Run) -> None:
        super().__init__(window)
        self.run = run
        self.viewing = Viewing(run, window.preferences.name)
        self.feed = self.viewing.feed
        self.show = self.viewing.show
        self.accent = self.feed.plan.settings.accent
        self.story = StoryView(self.viewing, self._before_and_after)
        self.wall = WallView(self.viewing)
        self.network = NetworkView(self.viewing)
        self.details = DetailsView(self.viewing)
        self.views: tuple[View, ...] = (self.story, self.wall, self.network, self.details)
        self.view: View = self.story
        self.tour = Tour(not window.preferences.toured, self._note_toured)
        self._failure = ""

    def poll(self) -> bool:
        return self.viewing.poll()

    def trouble(self) -> str:
        return f"{self.feed.trouble} {self.viewing.analysis.trouble}".strip()

    def opened(self) -> None:
        super().opened()
        self.feed.wake = self.poller.wake

    def close(self) -> None:
        super().close()
        self.viewing.overlay.choose("")

    def uncover(self) -> None:
        self.viewing.analysis.forget_people()
        super().uncover()

    def _note_toured(self) -> None:
        self.window.preferences.toured = True

    def _start_tour(self) -> None:
        self.view = self.story
        self.tour.start()

    def _open_view(self, view: View) -> None:
        self.view = view
        if view is not self.story:
            self.tour.end()

    def _in_details(self, command: Command) -> Command:
        """One of that view's commands, for use from another."""

        def run() -> None:
            self._open_view(self.details)
            command.run()

        return command._replace(run=run)

    def commands(self) -> list[Command]:
        viewing = self.viewing
        pause, *speeds = viewing.transport.commands(self.view.step)
        leaving = self.tour.commands() if self.tour.showing else super().commands()
        elsewhere = [] if self.view is self.details else [self._in_details(each) for each in self.details.commands()]
        return [
            *leaving,
            pause,
            *self.view.commands(),
            Command("J", "Jump to now", self.show.jump_to_now),
            Command("R", "From the start", self.show.restart),
            Command("P", "Play it", self._play_it),
            Command("L", "Set my line", self._ask_pace),
            *training_commands(self.window, self.run, self.feed.plan, self.feed.status),
            Command("M", "Milestones", self._ask_milestone),
            Command("S", "Side by side", self._side_by_side),
            Command("N", "Next game", self.show.advance),
            *speeds,
            *elsewhere,
            Command("B", "Save as a bot", self._save_bot),
            chart_saving(self.window, self.run.name, lambda: viewing.analysis.plots),
            *(Command(view.key, view.title, functools.partial(self._open_view, view)) for view in self.views),
            Command("O", "Tour", self._start_tour),
        ]

    def _weights_on_show(self) -> Snapshot:
        if self.show.snapshot is None or self.show.snapshot.bot is None:
            raise UserError("This run has no weights here to play with.")
        return self.show.snapshot

    def _play_it(self) -> None:
        snapshot = self._weights_on_show()
        assert snapshot.bot
        play_against(self.window, self.run.name, snapshot.bot, snapshot.board)

    def _ask_pace(self) -> None:
        name = self.window.preferences.name

        def play(pace: str) -> None:
            spec = measured_session(name, Conditions.measured(self.feed.board, pace), "line")
            self.window.open("Setting up the game", lambda: Play(self.window, spec))

        text = f"{name}, play {self.feed.board} as the bot is tested. Your mean becomes a line on its curves."
        paces = sorted(PACES, key=lambda pace: pace != "normal")
        choose_from(self.window, "Set my line", {pace.capitalize(): pace for pace in paces}, play, text)

    def _ask_milestone(self) -> None:
        choices = {f"{number}. {each.title}": each for number, each in enumerate(self.show.milestones, 1)}
        if not choices:
            raise UserError("This run has reached no milestone yet.")
        choose_from(self.window, "Milestones", choices, self._before_and_after, "See one before and after.")

    def _before_and_after(self, milestone: Milestone) -> None:
        history = self.feed.history
        moments = (last_by(history, milestone.steps_before), first_from(history, milestone.steps))
        open_side_by_side(self.window, (self.run, self.run), moments, milestone)

    def _side_by_side(self) -> None:
        moments = (self.feed.moment or next(iter(self.feed.history), None), None)
        open_side_by_side(self.window, (self.run, self.run), moments)

    def _save_bot(self) -> None:
        snapshot = self._weights_on_show()

        def save(name: str) -> None:
            export_bot(self.run, name, Handicap(), snapshot.path)
            self.window.tell(f"'{name.strip()}' is now among the opponents in Play.")

        suggested = fresh_name(self.run.name[:50] + "-bot")
        self.window.push(Prompt(self.window, "Save this moment as a bot", "", suggested, "Save", save))

    def _tell_of_failure(self) -> None:
        status = self.feed.status
        reason = status.reason if status.state == "failed" else ""
        if reason and reason != self._failure:
            answers = [dismissal("Leave it")]
            if not self.feed.plan.is_foreign:
                answers.insert(0, Command("T", "Resume from the last checkpoint", functools.partial(launch, self.run)))
            self.window.push(Dialog(self.window, "Training has failed", reason, answers))
        self._failure = reason

    def update(self, seconds: float) -> None:
        super().update(seconds)
        is_starting = self.show.snapshot is None and self.feed.status.state in ("starting", "training")
        self.poller.rest = FIRST_POLL if is_starting else self.poll_every
        self.view.update(seconds)
        self._tell_of_failure()

    def _draw_tabs(self, ui: Ui, box: Box) -> None:
        for view, tab in zip(self.views, box.columns(*[1] * len(self.views), gap=5), strict=True):
            is_open = view is self.view
            ui.explain(tab, view.about)
            spot = Spot(view.title, tab, functools.partial(self._open_view, view), key=view.key)
            widgets.plate(ui, spot, RAISED if is_open else PANEL)
            inside = tab.inset(7, 0)
            widgets.keycap(ui.canvas, view.key, inside, ui.accent if is_open else LINE, BACK if is_open else TEXT)
            ui.canvas.text(view.title, inside, STRONG._replace(size=14.5), TEXT if is_open else MUTED)

    def _draw_header(self, ui: Ui, box: Box) -> None:
        canvas = ui.canvas
        feed = self.feed
        plan = feed.plan
        box.cut_left(canvas.text(self.run.name, Box(box.x, box.y, 250, box.h), TITLE), 16)
        about, progress = box.rows(1, 1, gap=0)
        ui.explain(about, facts.about_aids(plan))
        words = (facts.aids_text(plan), plan.config.describe(plan.settings), feed.board.variant())
        canvas.text(" · ".join(words), about, SMALL, MUTED)
        ui.explain(progress, "How far the training has got. It goes on in the background, whatever is on show.")
        widgets.badge(canvas, progress, feed.status.state, state_colour(feed.status.state))
        canvas.text(facts.progress_text(plan, feed.status, feed.columns), progress, SMALL, MUTED)

    def draw_motion(self, ui: Ui) -> bool:
        return self.view.draw_motion(ui)

    def draw(self, ui: Ui, box: Box) -> None:
        bar = box.cut_top(36, GAP - 2)
        tabs = bar.cut_right(TAB * len(self.views), GAP).inset(0, 2)
        hint = box.cut_bottom(18, 2)
        strip = box.cut_bottom(timeline.HEIGHT, 5)
        timeline.draw_timeline(ui, strip.inset(0), "timeline", self.show, self._before_and_after)
        self._draw_header(ui, bar)
        self._draw_tabs(ui, tabs)
        self.view.draw(ui, box)
        if self.view is self.story:
            self.tour.draw(ui, self.story.places | {"timeline": strip, "views": tabs})
        widgets.hint_line(ui, hint)


def open_run(window: Window, run: Run) -> None:
    window.open("Opening the run", lambda: Watch(window, run))
