"""People's results beside the bots', the high scores, and the people themselves."""

import functools
from concurrent.futures import Future

from game.files import export_path
from game.plots import ticks
from game.scores import baselines, sharing
from game.scores.baselines import Standing
from game.scores.store import Person, SavedGame, Scores
from game.terms import Terms
from game.ui import widgets
from game.ui.box import Box
from game.ui.chart import save_picture
from game.ui.dialogs import Dialog, Prompt, confirm
from game.ui.focus import Focus, Spot, Ui
from game.ui.record import Record
from game.ui.replays import watch_saved_game
from game.ui.screen import Command, Screen, header
from game.ui.theme import ACCENTS, BODY, FAINT, GAP, LABEL, MUTED, RAISED, ROW, SERIES, SMALL, STRONG, TEXT, TINY
from game.ui.window import Window
from game.words import between, counted, date_of, figure, quantity, signed

PAGES = {"Recorded sets": "set", "High scores": "casual", "People": ""}
KINDS = {"group": SERIES[0], "bot": SERIES[1], "person": SERIES[2]}
COLUMNS = (2.2, 2.3, 0.8, 0.9, 1.6, 4.5)


class Baselines(Screen):
    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self.scores, self.page = Scores(), next(iter(PAGES))
        self.terms: Terms | None = None
        self.extra: list[str] = []  # runs that were asked for
        self.bots: dict[tuple[Terms, str, int], Future[Standing]] = {}
        self.uncover()

    def uncover(self) -> None:
        self.played = self.scores.terms_played(PAGES[self.page])
        self.people = self.scores.people()
        self._choose(self.terms if self.terms in self.played else next(iter(self.played), None))

    def _turn_to(self, page: str) -> None:
        self.page = page
        self.uncover()

    def _choose(self, terms: Terms | None) -> None:
        self.terms = terms
        self.best: list[SavedGame] = (
            self.scores.high_scores(terms, 100) if terms and PAGES[self.page] == "casual" else []
        )
        self.persons = baselines.recorded(self.scores, terms) if terms and PAGES[self.page] == "set" else []
        self.groups = baselines.groups(self.persons)
        self.measuring: list[Future[Standing]] = []
        if terms:
            self.accent = ACCENTS[terms.settings.game]
        if terms and self.persons:
            roster, games = self.window.services.roster, baselines.seeds_played(self.persons)
            for name in baselines.bots_to_compare(roster, terms.settings, self.extra):
                if (terms, name, games) not in self.bots:
                    self.bots[terms, name, games] = self.window.prepare(
                        functools.partial(baselines.bot_standing, roster, name, terms, games)
                    )
                self.measuring.append(self.bots[terms, name, games])

    def standings(self) -> list[Standing]:
        bots = [job.result() for job in self.measuring if job.done() and not job.exception()]
        return [*self.groups, *sorted(bots, key=lambda bot: -bot.mean), *self.persons]

    def commands(self) -> list[Command]:
        commands = [Command("R", "Record a set", self._record), Command("E", "Export CSV", self._export)]
        if self.persons:
            commands += [Command("A", "Add a run", self._add_run), Command("C", "Save the chart", self._save_chart)]
        return [*commands, *super().commands()]

    def _record(self) -> None:
        self.window.push(Record(self.window))

    def _export(self) -> None:
        path = export_path("scores", ".csv")
        self.window.wait_for(
            "Exporting",
            lambda: sharing.export(self.scores, path),
            lambda rows: self.window.tell(f"Wrote {counted(rows, 'game')} to {path}"),
        )

    def _save_chart(self) -> None:
        standings, path = self.standings(), export_path("baselines", ".png")
        save_picture(
            path,
            Box(0, 0, 1080, 70 + 32 * len(standings[:60])),
            lambda canvas, box: self._draw_table(Ui(canvas, Focus(name="")), box, standings[:60]),
        )
        sharing.export_standings(standings, path.with_suffix(".csv"))
        self.window.tell(f"Saved {path}, and its numbers beside it.")

    def _add_run(self) -> None:
        assert self.terms
        shown = {standing.name for standing in self.standings() if standing.kind == "bot"}
        names = [name for name in self.window.services.roster.names(self.terms.settings) if name not in shown]

        def add(name: str) -> None:
            self.extra.append(name)
            self.uncover()

        self.window.push(
            Dialog(
                self.window,
                "Add to the table",
                answers=[Command("", name, functools.partial(add, name)) for name in names],
            )
        )

    def _rename(self, person: Person) -> None:
        self.window.push(
            Prompt(
                self.window,
                f"Rename {person.label}",
                "",
                person.name,
                "Rename",
                functools.partial(self.scores.rename, person),
            )
        )

    def _remove(self, person: Person) -> None:
        def remove() -> None:
            self.scores.remove(person)
            self.uncover()

        confirm(
            self.window,
            f"Remove {person.label}?",
            "All their games and replays go too. This cannot be undone.",
            "Remove",
            remove,
        )

    def draw(self, ui: Ui, box: Box) -> None:
        canvas = ui.canvas
        header(canvas, box, "Baselines", "Games under different rules, boards, opponents or speeds are never pooled.")
        bar = box.cut_top(ROW, GAP)
        widgets.button(ui, bar.cut_right(140, GAP), "Record a set", self._record, primary=True)
        widgets.choice(ui, bar.cut_left(190, GAP), "page", list(PAGES), self.page, self._turn_to)
        if self.terms:
            widgets.choice(ui, bar, "terms", self.played, self.terms, self._choose)
        if self.persons:
            self._draw_table(ui, box, self.standings())
        elif self.best:
            self._draw_high_scores(ui, widgets.panel(canvas, box))
        elif self.page == "People" and self.people:
            self._draw_people(ui, widgets.panel(canvas, box))
        else:
            advice = (
                "Finish a game from Play, and it appears here."
                if self.page == "High scores"
                else (
                    "Press R to record a set: give your name, practise once, then play ten games. Your mean stands "
                    "here beside every bot's, and as a line on the training curves."
                )
            )
            widgets.notice(canvas, widgets.panel(canvas, box), "No scores yet", advice)

    def _draw_table(self, ui: Ui, box: Box, standings: list[Standing]) -> None:
        assert self.terms
        canvas, room = ui.canvas, widgets.panel(ui.canvas, box)
        means = [standing.mean for standing in standings]
        margin = max((max(means) - min(means)) * 0.2, 1)
        low, high = min(means) - margin, max(means) + margin
        heads = room.cut_top(26, 2)
        *cells, axis = Box(heads.x, heads.y, heads.w - 13, heads.h).columns(*COLUMNS)
        for cell, head in zip(
            cells, ("Who", "", "Games", f"Mean {self.terms.settings.score}", "95% interval"), strict=True
        ):
            canvas.text(
                head,
                cell.inset(-12, 0) if head.startswith("Mean") else cell.inset(8, 0),
                LABEL,
                MUTED,
                float(head not in ("Who", "")),
            )

        def across(value: float) -> float:
            return axis.x + 14 + (axis.w - 28) * min(max((value - low) / (high - low), 0), 1)

        for value in ticks(low, high, 6):
            canvas.fill(Box(across(value), room.y, 1, min(room.h, 32 * len(standings))), RAISED)
            canvas.text(quantity(value), Box(across(value) - 30, axis.y, 60, axis.h), TINY, MUTED, 0.5)
        for index, row in widgets.rows(ui, room, "standings", len(standings), 30, 2):
            standing, colour, y = standings[index], KINDS[standings[index].kind], row.centre[1]
            cells = Box(row.x, row.y, heads.w - 13, row.h).columns(*COLUMNS)
            if ui.add(Spot(f"standing {index}", row)):
                canvas.fill(Box(row.x - 4, row.y + 4, 3, row.h - 8), ui.accent)
            canvas.text(standing.name, cells[0].inset(8, 0), STRONG, colour)
            canvas.text(standing.note or standing.kind, cells[1], SMALL, MUTED)
            canvas.text(f"{standing.games:,}", cells[2].inset(8, 0), BODY, MUTED, 1)
            canvas.text(figure(standing.mean), cells[3].inset(-12, 0), STRONG, TEXT, 1)
            canvas.text(between(standing.interval), cells[4].inset(8, 0), SMALL, MUTED, 1)
            if standing.interval:
                canvas.fill(
                    Box(
                        across(standing.interval[0]),
                        y - 1.5,
                        across(standing.interval[1]) - across(standing.interval[0]),
                        3,
                    ),
                    colour,
                    1.5,
                )
            for end, side in zip(standing.interval or (), (-1, 1), strict=False):
                if not low <= end <= high:  # it runs off the scale
                    canvas.polygon([(across(end), y - 5), (across(end), y + 5), (across(end) + 8 * side, y)], colour)
            canvas.dot((across(standing.mean), y), 5.5, colour)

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
            widgets.button(
                ui,
                row.cut_right(110, GAP),
                "Remove",
                functools.partial(self._remove, person),
                name=f"remove {person.id}",
            )
            widgets.button(
                ui,
                row.cut_right(110, GAP),
                "Rename",
                functools.partial(self._rename, person),
                name=f"rename {person.id}",
            )
            ui.canvas.text(person.label, row.inset(8, 0), STRONG)
