"""A person's set beside the bots: what they see on finishing it."""

import functools

from game.options.formatting import between, counted, figure
from game.scores import baselines
from game.scores.store import RecordedSet, Scores
from game.ui.screens.standings import BotStandings, draw_standings
from game.ui.toolkit import widgets
from game.ui.toolkit.box import Box
from game.ui.toolkit.focus import Ui
from game.ui.toolkit.screen import Command, header
from game.ui.toolkit.theme import BODY, GAP, HEADING, LABEL, LOGO, MUTED, SMALL, TEXT
from game.ui.window import Window, WindowScreen

NO_RUN = "How many seconds of training does a bot need to pass this mean? No run here can say yet: B trains one."
ABOUT_LEADS = "A lead is worked out seed by seed, with its 95% interval. Where it is faint, luck could explain it."


def practice_words(games: int | None) -> str:
    if games is None:
        return ""
    return f" after {counted(games, 'practice game')}" if games else " with no practice"


class SetResult(WindowScreen):
    def __init__(self, window: Window, recorded: RecordedSet) -> None:
        super().__init__(window)
        self.conditions = recorded.conditions
        self.accent = self.conditions.settings.accent
        self.person = baselines.set_standing(Scores(), recorded)
        self.bots = BotStandings(window)
        self.bots.measure(self.conditions, [self.person])
        self.uncover()

    def uncover(self) -> None:
        find = functools.partial(self.window.services.passing, self.conditions.settings, self.person.mean)
        self.passing = self.window.prepare(find)

    def update(self, seconds: float) -> None:
        self.bots.check()

    def _train(self) -> None:
        window = self.window
        window.open("Starting the run", lambda: window.services.new_run_screen(window, self.conditions.settings))

    def _teach(self) -> None:
        window = self.window
        build = functools.partial(window.services.teaching_screen, window, self.person.name, self.conditions.settings)
        window.open("Reading the games", build)

    def commands(self) -> list[Command]:
        return [
            Command("T", "Teach a bot with these games", self._teach),
            Command("B", "Train a bot from nothing", self._train),
            Command("Esc", "Done", self.window.pop),
        ]

    def place(self) -> str:
        if not self.bots.is_complete:
            return "The bots are playing the same games…"
        return baselines.place_among(self.person, self.bots.ready())

    def training_time(self) -> str:
        if not self.passing.done() or self.passing.exception():
            return ""
        passing = self.passing.result()
        return passing.sentence() if passing else NO_RUN

    def _draw_summary(self, ui: Ui, box: Box) -> None:
        canvas = ui.canvas
        person = self.person
        mean = box.cut_left(270, GAP)
        canvas.text(f"Mean {self.conditions.settings.score}", mean.cut_top(22), LABEL, MUTED, 0.5)
        canvas.text(figure(person.mean), mean.cut_top(76), LOGO, ui.accent, 0.5)
        interval = f"95% interval {between(person.interval)}" if person.interval else "One game gives no interval"
        canvas.text(interval, mean, BODY, MUTED, 0.5)
        canvas.text(self.place(), box.cut_top(32, 6), HEADING._replace(size=22), TEXT)
        games = counted(person.games, "game") + practice_words(person.practice_games)
        canvas.paragraph(f"{person.name} played {games}. Each bot had the same seeds.", box, BODY, MUTED)
        box.cut_top(6)
        canvas.paragraph(self.training_time(), box)

    def draw(self, ui: Ui, box: Box) -> None:
        title = "The set so far" if self.person.unplayed else "The set is complete"
        header(ui.canvas, box, title, str(self.conditions))
        self._draw_summary(ui, widgets.panel(ui.canvas, box.cut_top(156, GAP)).inset(0, 4))
        ui.canvas.text(ABOUT_LEADS, box.cut_bottom(18, 6), SMALL, MUTED)
        standings = sorted([self.person, *self.bots.ready()], key=lambda standing: -standing.mean)
        draw_standings(ui, box, standings, self.conditions.settings.score, leads_of=self.person)
