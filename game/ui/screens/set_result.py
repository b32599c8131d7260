"""What a person sees on finishing a baseline set."""

import functools

from game.options.formatting import between, counted, figure
from game.scores import baselines
from game.scores.baselines import Standing
from game.scores.store import RecordedSet, Scores
from game.ui.screens.standings import draw_standings
from game.ui.toolkit import widgets
from game.ui.toolkit.box import Box
from game.ui.toolkit.focus import Ui
from game.ui.toolkit.screen import Command, header
from game.ui.toolkit.theme import BODY, GAP, HEADING, LABEL, LOGO, MUTED, TEXT
from game.ui.window import Window, WindowScreen


class SetResult(WindowScreen):
    def __init__(self, window: Window, recorded: RecordedSet) -> None:
        super().__init__(window)
        conditions = self.conditions = recorded.conditions
        self.accent = conditions.settings.accent
        self.person = baselines.set_standing(Scores(), recorded)
        registry = window.services.registry
        self.measuring = [
            window.prepare(functools.partial(baselines.bot_standing, registry, name, conditions, recorded.size))
            for name in baselines.bots_to_compare(registry, conditions.settings)
        ]

    def bots(self) -> list[Standing]:
        return [job.result() for job in self.measuring if job.done() and not job.exception()]

    def update(self, seconds: float) -> None:
        for job in self.measuring:
            if job.done() and job.exception():
                self.measuring.remove(job)
                job.result()  # which tells why this bot has no row

    def commands(self) -> list[Command]:
        return [Command("Esc", "Done", self.window.pop)]

    def place(self) -> str:
        if not all(job.done() for job in self.measuring):
            return "The bots are playing the same games…"
        return baselines.place_among(self.person, self.bots())

    def _draw_summary(self, ui: Ui, box: Box) -> None:
        canvas = ui.canvas
        person = self.person
        mean = box.cut_left(300, GAP)
        canvas.text(f"Mean {self.conditions.settings.score}", mean.cut_top(22), LABEL, MUTED, 0.5)
        canvas.text(figure(person.mean), mean.cut_top(76), LOGO, ui.accent, 0.5)
        interval = f"95% interval {between(person.interval)}" if person.interval else "One game gives no interval"
        canvas.text(interval, mean, BODY, MUTED, 0.5)
        words = box.centred(box.w, 96)
        canvas.text(self.place(), words.cut_top(32, 6), HEADING._replace(size=22), TEXT)
        games = counted(person.games, "game")
        canvas.paragraph(f"{person.name} ({person.note}) played {games}, and each bot had the same seeds.", words)
        canvas.paragraph("Where intervals overlap much, another set could change the order.", words, BODY, MUTED)

    def draw(self, ui: Ui, box: Box) -> None:
        header(ui.canvas, box, "The set is complete", str(self.conditions))
        self._draw_summary(ui, widgets.panel(ui.canvas, box.cut_top(156, GAP)).inset(0, 4))
        standings = sorted([self.person, *self.bots()], key=lambda standing: -standing.mean)
        draw_standings(ui, box, standings, self.conditions.settings.score)
