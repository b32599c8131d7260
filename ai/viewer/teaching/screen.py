"""Trains a bot on a person's games, shows how well it copies them, and offers what to do with it."""

import functools
from collections.abc import Sequence
from dataclasses import replace

from ai.agents.bot import load_bot
from ai.learners.imitation.demonstrations import same_rules, shortage, summary
from ai.training.run_folder import Run
from ai.training.status import ALIVE
from ai.viewer.compare import Compare
from ai.viewer.feed import Feed
from ai.viewer.polling import PollingScreen
from ai.viewer.run_commands import play_against, state_colour
from ai.viewer.story import facts
from ai.viewer.story.curves import game_slot
from ai.viewer.story.facts import Columns
from ai.viewer.teaching.lessons import Lesson, go_on_from, lessons
from ai.viewer.watch import open_run
from game.core.settings import Settings
from game.options.errors import UserError, plain
from game.options.formatting import figure
from game.scores.store import Scores
from game.session.conditions import describe_settings
from game.ui.toolkit import widgets
from game.ui.toolkit.box import Box
from game.ui.toolkit.chart import draw_charts
from game.ui.toolkit.focus import Ui
from game.ui.toolkit.plots import Level, Plot, thinned
from game.ui.toolkit.screen import Command, Screen, header
from game.ui.toolkit.theme import BODY, GAP, LABEL, LOGO, MUTED, ROW, SMALL
from game.ui.window import Window

ABOUT = "It learns to copy the moves in one person's games, with no aids."


def _curve(title: str, columns: Columns, measure: str, settings: Settings) -> Plot:
    plot = Plot(title, "moves studied, with repeats", empty="Starting…")
    if measure not in columns:
        return plot
    return replace(plot, series=(thinned("the bot", columns["total_steps"], columns[measure], game_slot(settings)),))


def plots_of(columns: Columns, settings: Settings) -> list[Plot]:
    agreement = replace(_curve("Agreement on unseen games", columns, "agreement", settings), as_shares=True)
    if "commonest_move" in columns:
        agreement = replace(agreement, levels=(Level("always the commonest move", columns["commonest_move"][-1]),))
    return [agreement, _curve(f"Its {settings.score} when it plays for itself", columns, settings.score, settings)]


def agreement_words(columns: Columns, person: str, settings: Settings) -> list[str]:
    last = {name: values[-1] for name, values in columns.items()}
    return [
        f"That is how often it picks {person}'s move, over {last['moves_held_out']:,.0f} moves from games that it "
        f"has not seen. It studied {last['moves_studied']:,.0f} other moves.",
        f"Playing for itself, its mean {settings.score} in the last test was {figure(last[settings.score])}. A copy "
        "usually falls short: one wrong move leads to places that it was never shown.",
    ]


class Teach(PollingScreen):
    def __init__(self, window: Window, choices: Sequence[Lesson], lesson: Lesson, teach_now: bool) -> None:
        """It reads games and may start a run, so build it in a job."""
        super().__init__(window)
        self.choices = choices
        self.lesson = lesson
        self.accent = lesson.settings.accent
        self.games = lesson.games()
        self.plots = plots_of({}, lesson.settings)
        run = lesson.latest_run()
        if teach_now and not shortage(self.games) and not (run and self._is_up_to_date(run)):
            run = lesson.teach()
        self.feed = Feed(run, with_weights=False) if run else None
        self.focus.name = "Watch it" if run else "Teach a bot"

    def _is_up_to_date(self, run: Run) -> bool:
        """Whether the person has not played since it last trained."""
        status = run.status()
        return status.state != "failed" and status.updated > self.lesson.last_played

    def poll(self) -> bool:
        if self.feed is None:
            return False
        before = self.feed.columns
        more = self.feed.poll()
        if self.feed.columns is not before:
            self.plots = plots_of(self.feed.columns, self.lesson.settings)
        return more

    def trouble(self) -> str:
        return (self.feed.trouble or self.feed.status.reason) if self.feed else ""

    def _choose(self, lesson: Lesson) -> None:
        def build() -> Screen:
            screen = Teach(self.window, self.choices, lesson, teach_now=False)
            screen.focus.name = "lesson"
            return screen

        self.window.open("Reading the games", build, instead_of=self)

    def _teach(self) -> None:
        def follow(run: Run) -> None:
            self.feed = Feed(run, with_weights=False)
            self.plots = plots_of({}, self.lesson.settings)

        self.window.wait_for("Starting the run", self.lesson.teach, follow)

    def _check_taught(self, run: Run) -> None:
        if run.status().state in ALIVE:
            raise UserError("It is still learning. That takes only a few seconds.")

    def _play(self, run: Run) -> None:
        self._check_taught(run)
        play_against(self.window, run.name, load_bot(run.newest), self.lesson.settings)

    def _go_on(self, run: Run) -> None:
        self._check_taught(run)
        self.window.open("Starting both runs", lambda: Compare(self.window, go_on_from(run)))

    def _uses(self) -> list[Command]:
        if self.feed is None:
            return []
        return [
            Command("W", "Watch it", functools.partial(open_run, self.window, self.feed.run)),
            Command("P", "Play against it", functools.partial(self._play, self.feed.run)),
            Command("G", "Let PPO go on from it", functools.partial(self._go_on, self.feed.run)),
        ]

    def commands(self) -> list[Command]:
        teach = Command("T", "Teach a new bot" if self.feed else "Teach a bot", self._teach)
        return [*self._uses(), teach, *super().commands()]

    def _draw_summary(self, ui: Ui, box: Box, feed: Feed) -> None:
        canvas = ui.canvas
        columns = feed.columns
        share = box.cut_left(220, GAP)
        canvas.text("Agreement", share.cut_top(22), LABEL, MUTED, 0.5)
        canvas.text(f"{columns['agreement'][-1]:.0%}" if columns else "–", share.cut_top(76), LOGO, ui.accent, 0.5)
        line = box.cut_top(22, 4)
        widgets.badge(canvas, line, feed.status.state, state_colour(feed.status.state))
        canvas.text(f"{feed.run.name} · {facts.progress_text(feed.plan, feed.status, columns)}", line, SMALL, MUTED)
        if columns:
            agreement, score = agreement_words(columns, self.lesson.person, self.lesson.settings)
            canvas.paragraph(agreement, box)
            canvas.paragraph(score, box, BODY, MUTED)

    def draw(self, ui: Ui, box: Box) -> None:
        canvas = ui.canvas
        header(canvas, box, "Teach a bot", ABOUT)
        bar = box.cut_top(ROW, GAP)
        canvas.text(summary(self.games), bar.cut_right(230, GAP), BODY, MUTED, 1)
        widgets.choice(ui, bar, "lesson", self.choices, self.lesson, self._choose, _lesson_name)
        if self.feed:
            for place, use in zip(box.cut_bottom(42, GAP).columns(1, 1, 1), self._uses(), strict=True):
                widgets.command_button(ui, place, use)
            self._draw_summary(ui, widgets.panel(canvas, box.cut_top(132, GAP)), self.feed)
            draw_charts(ui, list(zip(box.columns(1, 1), self.plots, strict=True)))
        elif advice := shortage(self.games):
            advice += " Any finished game under these rules counts, on any board."
            widgets.notice(canvas, widgets.panel(canvas, box), "Too few games", advice)
        else:
            room = widgets.panel(canvas, box).centred(520, 170)
            widgets.command_button(ui, room.cut_bottom(42).centred(220, 42), self.commands()[0], primary=True)
            widgets.notice(canvas, room, "There are enough games", "It takes a few seconds.")


def _lesson_name(lesson: Lesson) -> str:
    return f"{lesson.person} · {describe_settings(lesson.settings)}"


def teaching_screen(window: Window, person: str, settings: Settings | None) -> Teach:
    """On that person's games under these settings, or else their latest, or else anyone's. It starts teaching."""
    choices = lessons(Scores())
    if not choices:
        raise UserError("A bot learns from saved games, and there are none yet. Play a few first.")
    theirs = [lesson for lesson in choices if plain(lesson.person) == plain(person)] or choices
    lesson = theirs[0]
    for place, known in enumerate(choices):
        if settings and known in theirs and same_rules(known.settings, settings):
            lesson = choices[place] = replace(known, settings=settings)
            break
    return Teach(window, choices, lesson, teach_now=True)
