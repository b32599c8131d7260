"""Tests any player on a map, or shows it playing there."""

import functools

from game.core.settings import Settings
from game.options.formatting import label
from game.session.seating import seat_players
from game.session.session import casual_session
from game.ui.screens.editor import trials
from game.ui.screens.play import Play
from game.ui.toolkit import widgets
from game.ui.toolkit.box import Box
from game.ui.toolkit.focus import Ui
from game.ui.toolkit.jobs import Meter
from game.ui.toolkit.screen import header
from game.ui.toolkit.theme import FAINT, GAP, LABEL, MUTED, SMALL, STRONG, TEXT
from game.ui.window import Window, WindowScreen

NAME_WIDTH = 420
BUTTONS_WIDTH = 170
ROW_HEIGHT = 44


class BotTest(WindowScreen):
    def __init__(self, window: Window, settings: Settings) -> None:
        super().__init__(window)
        self.settings = settings
        self.accent = settings.accent
        self.registry = window.services.registry
        self.abouts = {
            name: trials.about_player(self.registry, name, settings) for name in self.registry.names(settings)
        }
        self.trials: dict[str, trials.Trial] = {}

    def _test(self, name: str) -> None:
        meter = Meter()
        work = functools.partial(trials.try_player, self.registry, name, self.settings, meter.report)
        self.window.wait_for(f"Testing {name}", work, functools.partial(self.trials.__setitem__, name), meter)

    def _watch(self, name: str) -> None:
        def build() -> Play:
            names = [name, *[trials.RIVAL] * (self.settings.per_board - 1)]
            seats = seat_players(self.registry, self.settings, names, self.window.preferences.name)
            return Play(self.window, casual_session(self.settings, seats))

        self.window.open("Getting the players ready", build)

    def _draw_titles(self, ui: Ui, row: Box) -> None:
        row.cut_left(NAME_WIDTH + BUTTONS_WIDTH + 2 * GAP)
        boards = (f"On {self.settings.map_name}", f"On the {trials.own_board(self.settings).map_name.lower()} board")
        for title, column in zip(boards, row.columns(1, 1), strict=True):
            ui.canvas.text(title, column.cut_top(22), STRONG, TEXT)
            for measure, cell in zip(trials.shown_measures(self.settings), column.columns(1, 1), strict=True):
                ui.canvas.text(label(measure).capitalize(), cell, LABEL, MUTED)

    def _draw_player(self, ui: Ui, row: Box, name: str) -> None:
        canvas = ui.canvas
        words = row.cut_left(NAME_WIDTH, GAP)
        ui.explain(words, f"{name}: {self.abouts[name]}")
        top, bottom = words.rows(1, 1, gap=0)
        canvas.text(name, top, STRONG)
        canvas.text(self.abouts[name], bottom, SMALL, MUTED)
        test, watch = row.cut_left(BUTTONS_WIDTH - GAP, 2 * GAP).inset(0, 5).columns(1, 1, gap=8)
        widgets.button(ui, test, "Test", functools.partial(self._test, name), name=f"test {name}")
        widgets.button(ui, watch, "Watch", functools.partial(self._watch, name), name=f"watch {name}")
        ui.explain(test, f"Plays {trials.GAMES} games on each board. Under each mean is its 95% interval.")
        ui.explain(watch, f"Shows a game on this map, by {name}: {self.abouts[name]}.")
        trial = self.trials.get(name)
        if trial is None:
            canvas.text("not tested", row, SMALL, FAINT)
            return
        for estimate, cell in zip(trial.on_map + trial.on_own_board, row.columns(1, 1, 1, 1), strict=True):
            top, bottom = cell.rows(1, 1, gap=0)
            canvas.text(estimate.mean, top, STRONG)
            canvas.text(estimate.interval, bottom, SMALL, MUTED)

    def draw(self, ui: Ui, box: Box) -> None:
        rivals = f", against {trials.RIVAL} rivals" if self.settings.has_opponents else ""
        header(ui.canvas, box, "Test a bot", f"{self.settings}{rivals}")
        hint = box.cut_bottom(18, 6)
        room = widgets.panel(ui.canvas, box)
        self._draw_titles(ui, room.cut_top(42, 6))
        names = list(self.abouts)
        for index, row in widgets.rows(ui, room, "players", len(names), ROW_HEIGHT):
            self._draw_player(ui, row, names[index])
        widgets.hint_line(ui, hint, follows_focus=True)
