"""Draws a map, and leads on to playing it, training on it and testing bots on it."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import pygame

from game.catalog import GAMES
from game.core.maps import Map, MapFormat
from game.core.settings import Settings
from game.options.errors import UserError
from game.options.fields import Size
from game.session.seating import seat_players, usual_players
from game.session.session import casual_session
from game.ui.board.stage import scene_for
from game.ui.input.event_queue import MAP_DROPPED
from game.ui.input.events import POINTER_EVENTS, key_of
from game.ui.screens.editor import library, tiles
from game.ui.screens.editor.bot_test import BotTest
from game.ui.screens.editor.pen import TILE_STEPS, Pen
from game.ui.screens.editor.sketch import MIRRORS, Drawing, Sketch, blank_map, read_unchecked
from game.ui.screens.forms import Form, setter
from game.ui.screens.play import Play
from game.ui.toolkit import widgets
from game.ui.toolkit.box import Box
from game.ui.toolkit.dialogs import Prompt, choose_from, confirm
from game.ui.toolkit.focus import Spot, Ui
from game.ui.toolkit.grid import Grid
from game.ui.toolkit.screen import Command, header
from game.ui.toolkit.theme import BACK, BAD, BODY, GAP, GOOD, LINE, MUTED, RAISED, ROW, SMALL, TEXT, mix
from game.ui.window import Window, WindowScreen

BOARD = "board"
UNSAVED = "Unsaved map"
TILES_ACROSS = 6
HOW_TO_DRAW = {
    "mouse": "Drag to draw. The right button clears.",
    "keyboard": "Arrows move, Space draws and Backspace clears: hold either for a line. Tab leaves the board.",
    "gamepad": "The cross moves, A draws and X clears: hold either for a line. LB and RB change the tile.",
}


def _format(settings: Settings) -> MapFormat:
    assert settings.map_format
    return settings.map_format


class Fault(NamedTuple):
    """Why a map cannot be played, and the row to blame."""

    reason: str
    row: int | None


class MapEditor(WindowScreen):
    def __init__(self, window: Window, settings: Settings, on_saved: Callable[[Settings], object]) -> None:
        """It starts with the map of `settings`. `on_saved` is given the game on each playable map that is saved."""
        super().__init__(window)
        self._on_saved = on_saved
        self.grid: Grid | None = None  # where the board was last drawn
        self._checked: tuple[Drawing, Settings] | None = None  # what `_fault` was found for
        self._fault: Fault | None = None
        start: Map = vars(settings)["map"]
        self._begin(library.nearest_with_maps(settings), start, library.saved_maps(_format(settings)).get(start))

    def _begin(self, rules: Settings, start: Map, path: Path | None = None) -> None:
        """An empty `start` gives a new map."""
        form = _format(rules)
        self.rules = rules
        self.accent = rules.accent
        self.scene = scene_for(rules, 0)
        self.sketch = Sketch(form, start or blank_map(form))
        self.pen = Pen(self.sketch)
        self.path = path
        self.name = start.headers["name"] if start else UNSAVED
        self.kept = self.sketch.drawing  # what there is no need to save
        self.focus.name = BOARD

    @property
    def is_changed(self) -> bool:
        return self.sketch.drawing != self.kept

    def game(self) -> Settings:
        """On the map as it stands. A changed map does not pass for the one that it was made from."""
        if fault := self.sketch.fault():
            raise fault
        return library.on_map(self.rules, self.sketch.as_map(UNSAVED if self.is_changed else self.name))

    def fault(self) -> Fault | None:
        subject = (self.sketch.drawing, self.rules)
        if subject != self._checked:
            self._checked = subject
            try:
                self.game()
                self._fault = None
            except UserError as error:
                self._fault = Fault(str(error), getattr(error, "row", None))
        return self._fault

    def _unless_changed(self, act: Callable[[], object]) -> None:
        def discard() -> None:
            self.kept = self.sketch.drawing
            act()

        if self.is_changed:
            confirm(self.window, "Lose your changes?", "This map has not been saved.", "Lose them", discard)
        else:
            act()

    def _open_file(self, path: Path) -> None:
        """A file from elsewhere is only copied."""
        form = self.sketch.form
        start = read_unchecked(form, path)
        own_path = path if path in library.saved_paths(form) else None
        self._unless_changed(lambda: self._begin(self.rules, start, own_path))

    def _ask_to_open(self) -> None:
        form = self.sketch.form
        choices: dict[str, Callable[[], object]] = {}
        for path in library.saved_paths(form):
            choices[path.stem] = functools.partial(self._open_file, path)
        for shipped in form.shipped.values():
            begin = functools.partial(self._begin, self.rules, shipped)
            choices[f"{shipped.headers['name']} (shipped)"] = functools.partial(self._unless_changed, begin)
        if not choices:
            raise UserError(f"There are no {self.rules.title} maps yet. Draw one and save it.")
        choose_from(self.window, f"Open a {self.rules.title} map", choices, lambda act: act())

    def _ask_for_new(self) -> None:
        def begin(kind: type[Settings]) -> None:
            rules = self.rules if isinstance(self.rules, kind) else kind.of(kind.for_fun)
            self._begin(library.nearest_with_maps(rules), Map())

        kinds = {kind.title: kind for kind in GAMES.values() if kind.map_format}
        choose_from(self.window, "A new map for", kinds, lambda kind: self._unless_changed(lambda: begin(kind)))

    def _save(self, path: Path) -> None:
        library.save(self.sketch, path)
        self.path = path
        self.name = path.stem
        self.kept = self.sketch.drawing
        if self.fault():
            self.window.tell(f"Saved {self.name}, to finish later.")
        else:
            self.window.tell(f"Saved {self.name}. Play and Train now offer it.")
            self._on_saved(self.game())

    def _ask_to_save(self) -> None:
        def save(name: str) -> None:
            path = library.path_for(self.sketch.form, name)
            if path.exists() and path != self.path:
                text = "You have another map of that name."
                confirm(self.window, f"Replace {path.stem}?", text, "Replace it", lambda: self._save(path))
            else:
                self._save(path)

        suggested = self.path or library.free_path(self.sketch.form, "My map")
        self.window.push(Prompt(self.window, "Save the map", "", suggested.stem, "Save", save))

    def _play(self) -> None:
        settings = self.game()

        def build() -> Play:
            registry = self.window.services.registry
            seats = seat_players(registry, settings, usual_players(registry, settings), self.window.preferences.name)
            return Play(self.window, casual_session(settings, seats))

        self.window.open("Getting the players ready", build)

    def _train(self) -> None:
        settings = self.game()
        self.window.open("Opening Train", lambda: self.window.services.training_screen(self.window, settings))

    def _test(self) -> None:
        settings = self.game()
        self.window.open("Finding the bots", lambda: BotTest(self.window, settings))

    def _next_mirror(self) -> None:
        names = list(MIRRORS)
        self.sketch.mirror = names[(names.index(self.sketch.mirror) + 1) % len(names)]

    def commands(self) -> list[Command]:
        return [
            Command("Z", "Undo", self.sketch.undo),
            Command("Y", "Redo", self.sketch.redo),
            Command(".", "Next tile", lambda: self.pen.step_tile(1)),
            Command("M", "Mirror", self._next_mirror),
            Command("N", "New", self._ask_for_new),
            Command("O", "Open", self._ask_to_open),
            Command("S", "Save", self._ask_to_save),
            Command("P", "Play it", self._play),
            Command("T", "Train on it", self._train),
            Command("B", "Test a bot", self._test),
            Command("Esc", "Back", lambda: self._unless_changed(self.window.pop)),
        ]

    def take(self, event: pygame.Event) -> bool:
        self.pen.notice_release(event)
        if event.type == MAP_DROPPED:
            self._open_file(Path(event.file))
            return True
        if event.type in POINTER_EVENTS:
            is_current = self.grid and (self.grid.columns, self.grid.rows) == self.sketch.size
            cell = self.grid.under(self.window.ui.pointer) if self.grid and is_current else None
            if self.pen.use_mouse(event, cell):
                self.focus.name = BOARD
                return True
            return False
        if event.type == pygame.KEYDOWN and event.key == pygame.K_z and event.mod & pygame.KMOD_CTRL:
            self.sketch.undo()
            return True
        if step := TILE_STEPS.get(key_of(event)):
            self.pen.step_tile(step)
            return True
        return self.focus.name == BOARD and self.pen.use_key(event)

    def interrupt(self) -> None:
        self.pen.lift()

    def uncover(self) -> None:
        self.pen.lift()

    def close(self) -> None:
        """Closing the window asks nothing, so what was drawn is kept."""
        if self.is_changed:
            library.save(self.sketch, library.free_path(self.sketch.form, UNSAVED))

    def _draw_palette(self, ui: Ui, box: Box) -> None:
        symbols = list(self.sketch.form.symbols)
        for first in range(0, len(symbols), TILES_ACROSS):
            places = box.cut_top(40, 6).columns(*[1] * TILES_ACROSS, gap=6)
            for symbol, place in zip(symbols[first:], places, strict=False):
                colour = ui.accent if symbol == self.pen.symbol else RAISED
                widgets.plate(ui, Spot(f"tile {symbol}", place, functools.partial(self.pen.choose, symbol)), colour)
                tiles.draw_tile(ui.canvas, place.centred(30, 30), symbol, self.sketch, self.scene)
        pointed = next((symbol for symbol in symbols if _is_pointed_at(ui, f"tile {symbol}")), self.pen.symbol)
        ui.canvas.text(self.sketch.form.symbols[pointed].capitalize(), box.cut_top(20, 8), BODY, TEXT, 0.5)

    def _draw_tools(self, ui: Ui, box: Box) -> None:
        sketch = self.sketch
        width, height = sketch.size
        self._draw_palette(ui, box)
        form = Form(ui, box, 70)
        form.choice("Mirror", list(MIRRORS), sketch.mirror, setter(sketch, "mirror"))
        form.choice("Width", range(width - 1, width + 2), width, lambda new: sketch.resize(Size(new, height)))
        form.choice("Height", range(height - 1, height + 2), height, lambda new: sketch.resize(Size(width, new)))
        for key, values in sketch.form.headers.items():
            form.choice(key.capitalize(), values, sketch.header(key), functools.partial(sketch.set_header, key))
        if len(games := library.rules_with_maps(type(self.rules))) > 1:
            form.choice("Rules", games, self.rules, setter(self, "rules"), lambda game: vars(game)["rules"])
        commands = {command.label: command for command in self.commands()}
        buttons = box.cut_bottom(4 * (ROW + 8))
        for labels in (("Undo", "Redo"), ("New", "Open", "Save"), ("Train on it", "Test a bot"), ("Play it",)):
            for label, place in zip(labels, buttons.cut_top(ROW, 8).columns(*[1] * len(labels), gap=8), strict=True):
                widgets.command_button(ui, place, commands[label], primary=label == "Play it")

    def _draw_board(self, ui: Ui, room: Box) -> None:
        canvas = ui.canvas
        grid = Grid.within(canvas, room.inset(6), *self.sketch.size)
        self.grid = grid
        has_focus = ui.add(Spot(BOARD, room))
        canvas.outline(grid.box.inset(-3), mix(BACK, ui.accent, 0.6) if has_focus else LINE, 3)
        tiles.draw_sketch(canvas, grid, self.sketch, self.scene)
        if (fault := self.fault()) and fault.row is not None:
            canvas.outline(Box(grid.box.x, grid.cell(0, fault.row).y, grid.box.w, grid.tile), BAD, 2)
        if has_focus or grid.under(ui.pointer):
            for cell in self.sketch.images(self.pen.cell):
                canvas.outline(grid.cell(*cell), MUTED, 1.5)
            canvas.outline(grid.cell(*self.pen.cell), TEXT, 3)

    def _draw_status(self, ui: Ui, box: Box) -> None:
        fault = self.fault()
        colour = BAD if fault else GOOD
        line = box.cut_top(22, 2)
        ui.canvas.dot(line.cut_left(10, 8).centre, 4.5, colour)
        ui.canvas.text(fault.reason if fault else "Ready to play.", line, BODY, colour)
        if self.path:
            for text in ui.canvas.lines(f'In a terminal: --map "{self.path}"', box.w, SMALL)[:2]:
                ui.canvas.text(text, box.cut_top(17), SMALL, MUTED)

    def draw(self, ui: Ui, box: Box) -> None:
        header(ui.canvas, box, "Map editor", HOW_TO_DRAW[ui.device])
        title = f"{self.rules.title} · {self.name}{' (changed)' if self.is_changed else ''}"
        self._draw_tools(ui, widgets.panel(ui.canvas, box.cut_left(300, GAP), title))
        self._draw_status(ui, widgets.panel(ui.canvas, box.cut_bottom(76 if self.path else 42, 6)))
        self._draw_board(ui, box)


def _is_pointed_at(ui: Ui, name: str) -> bool:
    spot = ui.named(name)
    if ui.device == "mouse":
        return spot is not None and spot.box.has(ui.pointer)
    return ui.focus.name == name
