"""The first screen. It is drawn before the rules are loaded, so it imports what it opens only when it opens it."""

import functools
import importlib
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

import pygame

from game.catalog import GAMES
from game.core.settings import Settings
from game.ui.input.event_queue import MAP_DROPPED
from game.ui.toolkit import widgets
from game.ui.toolkit.box import Box
from game.ui.toolkit.focus import Spot, Ui
from game.ui.toolkit.screen import Command, Screen
from game.ui.toolkit.theme import ACCENT, BODY, FAINT, GOOD, HEADING, LOGO, MUTED, PANEL, SMALL, STRONG, TEXT, TITLE
from game.ui.window import Window, WindowScreen

if TYPE_CHECKING:
    from concurrent.futures import Future

    from game.ui.board.demo import Demo
    from game.ui.board.stage import Stage


class MenuItem(NamedTuple):
    key: str
    title: str
    about: str
    screen: str | None  # as module.Class, in game.ui.screens; None for the one that `ai` lends


MENU = (
    MenuItem("P", "Play", "Your own match or map, or the ladder", "lobby.Lobby"),
    MenuItem("T", "Train", "Watch a bot learn, or run an experiment", None),
    MenuItem("L", "Baselines", "Record and compare human scores", "baselines.Baselines"),
    MenuItem("R", "Replays", "Any game again, with a bot's opinion", "replays.Replays"),
    MenuItem("O", "Settings", "Keys, sound and the window", "settings_screen.SettingsScreen"),
)
TAGLINE = "Play the bots. Watch them learn. Set the bar."
DEMO_RATE = 30  # frames a second, which is enough for scenery and costs half as much
IDLE_LIMIT = 60  # seconds without input after which the bots rest, to spare the battery


class Home(WindowScreen):
    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._loading: Future[Demo] | None = None
        self.demo: Demo | None = None
        self._summing: Future[dict[type[Settings], str]] | None = None
        self.summaries: dict[type[Settings], str] = {}  # of the person's place on each ladder
        self.loaded = False  # even if loading failed
        self.waited = 0.0
        self.idle = 0.0
        self._demo_lag = 0.0  # seconds since the bots last moved
        self._stage: Stage | None = None  # as last drawn, in `_stage_box`
        self._stage_box = Box(0, 0, 0, 0)

    def _load_demo(self) -> "Demo":
        from game.ui.board.demo import Demo

        return Demo(self.window.services.registry)

    def _start_next_match(self, kind: type[Settings]) -> None:
        def build() -> Screen:
            from game.ui.screens.ladder import climb

            return climb(self.window, kind)

        self.window.open(f"Setting up {kind.title}", build)

    def _open(self, item: MenuItem) -> None:
        def build() -> Screen:
            if item.screen is None:
                return self.window.services.training_screen(self.window)
            module, name = item.screen.split(".")
            return getattr(importlib.import_module(f"game.ui.screens.{module}"), name)(self.window)

        self.window.open(f"Opening {item.title}", build)

    def commands(self) -> list[Command]:
        quick = [
            Command(kind.title[0], kind.title, functools.partial(self._start_next_match, kind))
            for kind in GAMES.values()
        ]
        items = [Command(item.key, item.title, functools.partial(self._open, item)) for item in MENU]
        return [*quick, *items, Command("Q", "Quit", self.window.quit)]

    def take(self, event: pygame.Event) -> bool:
        self.idle = 0.0
        if event.type == MAP_DROPPED:
            self._open_map(event.file)
        return event.type == MAP_DROPPED

    def _open_map(self, file: str) -> None:
        def build() -> Screen:
            from game.ui.screens.lobby import Lobby

            return Lobby(self.window, file)

        self.window.open("Opening the map", build)

    def _load_summaries(self) -> dict[type[Settings], str]:
        from game.ui.screens.ladder import ladder_summaries

        return ladder_summaries(self.window)

    def uncover(self) -> None:
        self._summing = None

    def interrupt(self) -> None:
        self.idle = IDLE_LIMIT

    def update(self, seconds: float) -> None:
        self.waited += seconds
        self.idle += seconds
        self._loading = self._loading or self.window.prepare(self._load_demo)
        if not self.loaded and self._loading.done():
            self.loaded = True
            self.demo = self._loading.result()
        if self.loaded:
            self._follow_ladders()
        self.animated = False
        if self.demo and self.idle < IDLE_LIMIT and not self.window.preferences.reduced_motion:
            self._play_demo(self.demo, seconds)

    def _play_demo(self, demo: "Demo", seconds: float) -> None:
        self.redraw_every = 1.0
        self._demo_lag += seconds
        self.animated = self._demo_lag + seconds / 2 >= 1 / DEMO_RATE
        if self.animated:
            demo.update(self._demo_lag)
            self._demo_lag = 0.0

    def _follow_ladders(self) -> None:
        self._summing = self._summing or self.window.prepare(self._load_summaries)
        if self._summing.done() and not self._summing.exception():
            self.summaries = self._summing.result()

    def _draw_button(self, ui: Ui, box: Box, command: Command, paint: Callable[[Box], object]) -> None:
        widgets.plate(ui, Spot(command.label, box, command.run, key=command.key), PANEL)
        inside = box.inset(14, 0)
        if ui.device != "gamepad":
            widgets.keycap(ui.canvas, command.key, inside.cut_right(22, 8))
        paint(inside)

    def _draw_quick(self, ui: Ui, kind: type[Settings], box: Box) -> None:
        canvas = ui.canvas
        portrait = box.cut_left(54, 12)
        for part in kind.portrait:
            canvas.sprite(part, portrait.centre, 54)
        words = box.centred(box.w, 50)
        canvas.text(kind.title, words.cut_top(29), TITLE, kind.accent)
        canvas.text(self.summaries.get(kind, kind.pitch), words, BODY, MUTED)

    def _draw_item(self, ui: Ui, item: MenuItem, box: Box) -> None:
        ui.canvas.text(item.title, box.cut_left(92), HEADING, TEXT)
        ui.canvas.text(item.about, box, SMALL._replace(size=14), MUTED)

    def _draw_menu(self, ui: Ui, menu: Box) -> None:
        canvas = ui.canvas
        commands = self.commands()
        logo = menu.cut_top(78)
        for word, colour in (("Fuse", ACCENT), ("&", FAINT), ("Fang", GOOD)):
            logo.cut_left(canvas.text(word, logo, LOGO, colour), 14)
        canvas.text(TAGLINE, menu.cut_top(24, 34), HEADING._replace(face="regular"), MUTED)
        for kind, command in zip(GAMES.values(), commands, strict=False):
            self._draw_button(ui, menu.cut_top(80, 10), command, functools.partial(self._draw_quick, ui, kind))
        menu.cut_top(12)
        for item, command in zip(MENU, commands[len(GAMES) :], strict=False):
            self._draw_button(ui, menu.cut_top(46, 8), command, functools.partial(self._draw_item, ui, item))

    def _draw_compiling(self, ui: Ui, box: Box) -> None:
        card = widgets.panel(ui.canvas, box.centred(420, 120)).inset(10, 8)
        ui.canvas.text("Compiling the rules for this computer", card.cut_top(26), STRONG, TEXT, 0.5)
        note = f"{self.waited:.0f} s. This happens on the first start only."
        ui.canvas.text(note, card.cut_top(22, 14), SMALL, MUTED, 0.5)
        widgets.progress(ui, card.cut_top(6), self.waited / (self.waited + 6))

    def draw_motion(self, ui: Ui) -> bool:
        if self.demo is None or self.demo.stage is not self._stage:
            return False
        with ui.canvas.clipped(self._stage.grids[0].box):
            self._stage.draw(ui.canvas, self._stage_box, ui.calm)
        return True

    def _draw_demo(self, ui: Ui, box: Box, demo: "Demo") -> None:
        canvas = ui.canvas
        stage = demo.stage
        caption = box.cut_bottom(44)
        self._stage = stage
        self._stage_box = box
        stage.draw_ground(canvas, box, ui.calm)  # with its frame, which nothing that moves may then touch
        self.draw_motion(ui)
        caption.y = stage.grids[0].box.bottom + 10
        canvas.text(f"{demo.name} bots · {stage.match.settings}", caption.cut_top(20), SMALL, MUTED, 0.5)
        canvas.text(demo.about, caption.cut_top(18), SMALL, FAINT, 0.5)

    def draw(self, ui: Ui, box: Box) -> None:
        page = box.centred(min(box.w - 24, 1240), 590)
        self._draw_menu(ui, page.cut_left(400, 40))
        if self.demo:
            self._draw_demo(ui, page, self.demo)
        elif not self.loaded and self.waited > 1.5:
            self._draw_compiling(ui, page)
