"""People's results beside the bots', the high scores, and the people themselves."""

import functools

import pygame

from game.options.formatting import counted, date_of, signed
from game.scores import baselines, exporting
from game.scores.baselines import Standing
from game.scores.progress import everyones_stars, local_id
from game.scores.store import Person, SavedGame, Scores
from game.scores.tables import usual_bots
from game.session.conditions import Conditions
from game.storage.folders import export_path
from game.storage.names import tidy_name
from game.ui.input.event_queue import SCORES_DROPPED
from game.ui.screens.record import Record
from game.ui.screens.replays import watch_saved_game
from game.ui.screens.set_result import SetResult
from game.ui.screens.sharing import Merge, ask_to_export, ask_to_report
from game.ui.screens.standings import BotStandings, draw_standings
from game.ui.toolkit import widgets
from game.ui.toolkit.box import Box
from game.ui.toolkit.canvas import Canvas
from game.ui.toolkit.chart import save_picture
from game.ui.toolkit.dialogs import Prompt, choose_from, confirm
from game.ui.toolkit.focus import Focus, Spot, Ui
from game.ui.toolkit.screen import Command, header
from game.ui.toolkit.theme import BODY, FAINT, GAP, MUTED, ROW, STRONG, TEXT
from game.ui.window import Window, WindowScreen

SETS = "Recorded sets"
HIGH_SCORES = "High scores"
PEOPLE = "People"
PAGES = {SETS: "set", HIGH_SCORES: "casual", PEOPLE: ""}  # with the kind of game that each lists
MOST_IN_A_PICTURE = 60
NO_SETS = (
    "Choose Record a set: give your name, practise once, then play ten games. Your mean stands here beside every "
    "bot's, and as a line on the training curves."
)
NO_HIGH_SCORES = "Finish a game from Play, and it appears here."


class Baselines(WindowScreen):
    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self.scores = Scores()
        self.page = SETS
        self.conditions: Conditions | None = None
        self.extra: dict[Conditions, list[str]] = {}  # runs that were asked for
        self.bots = BotStandings(window)
        self.uncover()

    def uncover(self) -> None:
        self.played = self.scores.conditions_played(PAGES[self.page])
        self.people = self.scores.people() if self.page == PEOPLE else []
        self.stars = everyones_stars(self.scores) if self.people else {}
        self._choose(self.conditions if self.conditions in self.played else next(iter(self.played), None))

    def _turn_to(self, page: str) -> None:
        self.page = page
        self.uncover()

    def _choose(self, conditions: Conditions | None) -> None:
        self.conditions = conditions
        self.best: list[SavedGame] = []
        self.persons: list[Standing] = []
        self.groups: list[Standing] = []
        if conditions is None:
            return
        self.accent = conditions.settings.accent
        if self.page == HIGH_SCORES:
            self.best = self.scores.high_scores(conditions, 100)
        elif self.page == SETS:
            self.persons = baselines.recorded(self.scores, conditions)
            self.groups = baselines.groups(self.persons)
        if self.persons:
            self.bots.measure(conditions, self.persons, self.extra.get(conditions, ()))

    def standings(self) -> list[Standing]:
        return [*self.groups, *self.bots.ready(), *self.persons]

    def take(self, event: pygame.Event) -> bool:
        if event.type != SCORES_DROPPED:
            return False
        self.window.push(Merge(self.window))
        return self.window.top.take(event)

    def update(self, seconds: float) -> None:
        self.bots.check()

    def commands(self) -> list[Command]:
        commands = [
            Command("R", "Record a set", self._record),
            Command("T", "Teach a bot", self._teach),
            Command("E", "Export", functools.partial(ask_to_export, self.window)),
            Command("M", "Merge", lambda: self.window.push(Merge(self.window))),
        ]
        if self.persons:
            commands.append(Command("P", "Class report", self._report))
            commands += [Command("A", "Add a run", self._add_run), Command("C", "Save chart", self._save_chart)]
        return [*commands, *super().commands()]

    def _record(self) -> None:
        self.window.push(Record(self.window))

    def _teach(self) -> None:
        window = self.window
        window.open("Reading the games", lambda: window.services.teaching_screen(window, window.preferences.name, None))

    def _report(self) -> None:
        ask_to_report(self.window, [name for names in self.extra.values() for name in names])

    def _open_set(self, set_id: str) -> None:
        for recorded in self.scores.sets():
            if recorded.id == set_id:
                self.window.open("Adding up the set", functools.partial(SetResult, self.window, recorded))

    def _save_chart(self) -> None:
        assert self.conditions
        standings = self.standings()
        measure = self.conditions.settings.score
        path = export_path("baselines", ".png")
        shown = standings[:MOST_IN_A_PICTURE]

        def paint(canvas: Canvas, box: Box) -> None:
            draw_standings(Ui(canvas, Focus(name="")), box, shown, measure)

        save_picture(path, Box(0, 0, 1080, 70 + 32 * len(shown)), paint)
        exporting.export_standings(standings, path.with_suffix(".csv"))
        self.window.tell(f"Saved {path}, and its numbers beside it.")

    def _add_run(self) -> None:
        assert self.conditions
        registry = self.window.services.registry
        added = self.extra.setdefault(self.conditions, [])
        shown = usual_bots(registry, self.conditions.settings) + added
        names = [name for name in registry.names(self.conditions.settings) if name not in shown]

        def add(name: str) -> None:
            added.append(name)
            self.uncover()

        choose_from(self.window, "Add to the table", {name: name for name in names}, add)

    def _rename(self, person: Person) -> None:
        def rename(name: str) -> None:
            preferences = self.window.preferences
            is_playing = local_id(self.scores, preferences.name) == person.id
            self.scores.rename(person, name)
            if is_playing:  # or their next game would start a new ladder under the old name
                preferences.name = tidy_name(name)

        self.window.push(Prompt(self.window, f"Rename {person.label}", "", person.name, "Rename", rename))

    def _remove(self, person: Person) -> None:
        def remove() -> None:
            self.scores.remove(person)
            self.uncover()

        warning = "All their games and replays go too. This cannot be undone."
        confirm(self.window, f"Remove {person.label}?", warning, "Remove", remove)

    def draw(self, ui: Ui, box: Box) -> None:
        canvas = ui.canvas
        header(canvas, box, "Baselines", "Games under different rules, boards, opponents or speeds are never pooled.")
        bar = box.cut_top(ROW, GAP)
        widgets.command_button(ui, bar.cut_right(150, GAP), self.commands()[0], primary=True)
        widgets.choice(ui, bar.cut_left(190, GAP), "page", list(PAGES), self.page, self._turn_to)
        if self.conditions:
            widgets.choice(ui, bar, "conditions", self.played, self.conditions, self._choose)
        if self.conditions and self.persons:
            draw_standings(ui, box, self.standings(), self.conditions.settings.score, open_set=self._open_set)
        elif self.best:
            self._draw_high_scores(ui, widgets.panel(canvas, box))
        elif self.people:
            self._draw_people(ui, widgets.panel(canvas, box))
        else:
            advice = NO_HIGH_SCORES if self.page == HIGH_SCORES else NO_SETS
            widgets.notice(canvas, widgets.panel(canvas, box), "No scores yet", advice)

    def _draw_high_scores(self, ui: Ui, room: Box) -> None:
        for index, row in widgets.rows(ui, room.inset(0, 4), "best", len(self.best), 40):
            game = self.best[index]
            widgets.plate(ui, Spot(game.id, row, functools.partial(watch_saved_game, self.window, game)))
            place, name, ending, date, score = row.inset(14, 0).columns(0.4, 3, 2, 2, 1)
            ui.canvas.text(str(index + 1), place, STRONG, ui.accent if index < 3 else FAINT)
            ui.canvas.text(game.person.label, name, STRONG)
            ui.canvas.text(game.ending or "", ending, BODY, MUTED)
            ui.canvas.text(date_of(game.started), date, BODY, MUTED)
            ui.canvas.text(signed(str(game.score)), score, STRONG, TEXT, 1)

    def _draw_people(self, ui: Ui, room: Box) -> None:
        for index, row in widgets.rows(ui, room.inset(0, 4), "people", len(self.people), ROW):
            person = self.people[index]
            for label, act in (("Remove", self._remove), ("Rename", self._rename)):
                name = f"{label.lower()} {person.id}"
                widgets.button(ui, row.cut_right(110, GAP), label, functools.partial(act, person), name=name)
            if stars := sum(map(len, self.stars.get(person.id, {}).values())):
                ui.canvas.text(f"{counted(stars, 'star')} on the ladders", row.cut_right(200, GAP), BODY, MUTED, 1)
            ui.canvas.text(person.label, row.inset(8, 0), STRONG)
