"""The window: a stack of screens, and the loop that feeds them events and draws the top one."""

import contextlib
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

import pygame

from game.options.errors import UserError, explain
from game.ui.input import events
from game.ui.input.event_queue import INTERRUPTIONS, SCORES_DROPPED, EventQueue
from game.ui.input.gamepads import PAD
from game.ui.input.preferences import SMALLEST_WINDOW, load_preferences
from game.ui.input.screen_keyboard import Keyboard
from game.ui.input.text_input import TextInput
from game.ui.toolkit import footer
from game.ui.toolkit.canvas import Canvas, sprite
from game.ui.toolkit.dialogs import CommandMenu, Waiting
from game.ui.toolkit.focus import Entry, Focus, Ui
from game.ui.toolkit.frame import FramePainter
from game.ui.toolkit.jobs import Meter, in_background, making_a_frame, settling_imports
from game.ui.toolkit.screen import Command, Screen
from game.ui.toolkit.sound import Speaker
from game.ui.toolkit.theme import BAD, GOOD, Colour

if TYPE_CHECKING:
    from game.core.players import Registry
    from game.core.settings import Settings
    from game.scores.passing import Passing

Result = TypeVar("Result")
FRAME = 1 / 62  # a little under a sixtieth, since sleeping overshoots
DECORATIONS = 60  # points of the desktop that are left for the title bar and the like


class Services(Protocol):
    """What the window is lent from `ai`."""

    @property
    def registry(self) -> "Registry": ...

    def work_ahead(self, compile_now: bool) -> None:
        """Lets it start processes that shorten later waits."""

    def training_screen(self, window: "Window", settings: "Settings | None" = None) -> Screen:
        """With a new run of these settings ready in its form."""

    def new_run_screen(self, window: "Window", settings: "Settings") -> Screen:
        """Starts the usual run under these settings, and shows it."""

    def teaching_screen(self, window: "Window", person: str, settings: "Settings | None") -> Screen:
        """Trains a bot on the person's games: those under these settings' rules, or else their latest."""

    def passing(self, settings: "Settings", score: float) -> "Passing | None":
        """None if no run has been tested under these settings."""

    def before_quitting(self, window: "Window", quit_: Callable[[], None]) -> None: ...


class WindowScreen(Screen):
    """A screen that uses more of the window than its stack."""

    window: "Window"


def fit_to_desktop(size: tuple[int, int], desktop: tuple[int, int]) -> tuple[int, int]:
    """In points, of which a 1920x1080 display at 200% has fewer than `SMALLEST_WINDOW`."""
    return min(size[0], desktop[0] - DECORATIONS), min(size[1], desktop[1] - DECORATIONS)


class Window:
    def __init__(
        self, load_services: Callable[[], Services], replay_screen: Callable[["Window", Path], Screen]
    ) -> None:
        """`replay_screen` opens a file that is dropped on the window."""
        pygame.display.init()
        self.preferences = load_preferences()
        desktop = pygame.display.get_desktop_sizes()[0]
        self._opening_size = fit_to_desktop(self.preferences.window, desktop)
        self.native = pygame.Window("Fuse & Fang", self._opening_size, resizable=True, allow_high_dpi=True)
        self.native.minimum_size = fit_to_desktop(SMALLEST_WINDOW, desktop)
        self.native.set_icon(sprite("bomb", 64))
        self.set_full_screen(self.preferences.full_screen)
        self.speaker = Speaker()
        self.inputs = EventQueue()
        self.stack: list[Screen] = []
        self.ui = Ui(Canvas(self.native.get_surface()), Focus())
        self.running = True
        self._text_input = TextInput()
        self._load_services = load_services
        self._replay_screen = replay_screen
        self._services: Future[Services] | None = None
        self._painter = FramePainter(Command("F1", "More", self._show_commands))
        self._until_redraw = 0.0  # seconds
        self._drawn: Screen | None = None
        if self.preferences.trouble:
            self.tell(self.preferences.trouble, BAD)

    @property
    def top(self) -> Screen:
        return self.stack[-1]

    def start_services(self) -> Future[Services]:
        self._services = self._services or in_background(self._load_services)
        return self._services

    @property
    def services(self) -> Services:
        """Waits if they are still loading, so first use it from a job."""
        return self.start_services().result()

    def push(self, screen: Screen) -> None:
        self.stack.append(screen)
        screen.opened()

    def remove(self, screen: Screen) -> None:
        was_top = screen is self.top
        self.stack.remove(screen)
        with self._explaining():
            screen.close()
        if was_top and self.stack:
            with self._explaining():
                self.top.uncover()

    def pop(self) -> None:
        self.remove(self.top)

    def prepare(self, work: Callable[[], Result]) -> Future[Result]:
        """Starts a job that may load bots and compile kernels."""
        loading = self.start_services()

        def run() -> Result:
            loading.result()  # two threads must not import the same modules at once
            with settling_imports():
                return work()

        return in_background(run)

    def wait_for(
        self, label: str, work: Callable[[], Result], then: Callable[[Result], object], meter: Meter | None = None
    ) -> None:
        self.push(Waiting(self, label, self.prepare(work), then, meter))

    def open(self, label: str, build: Callable[[], Screen], instead_of: Screen | None = None) -> None:
        """Builds a screen off the drawing thread."""

        def show(screen: Screen) -> None:
            self.push(screen)
            if instead_of:
                self.remove(instead_of)

        self.wait_for(label, build, show)

    def tell(self, text: str, colour: Colour = GOOD) -> None:
        self._painter.toast = footer.Toast(text, colour)

    @property
    def message(self) -> str:
        return self._painter.toast.text if self._painter.toast.showing else ""

    def play(self, sound: str) -> None:
        self.speaker.play(sound, self.preferences.volume)

    def set_full_screen(self, on: bool) -> None:
        self.preferences.full_screen = on
        if on:
            self.native.set_fullscreen(desktop=True)
        else:
            self.native.set_windowed()

    def quit(self) -> None:
        self.top.interrupt()
        if self._services and self._services.done():
            self.services.before_quitting(self, self.stop)
        else:
            self.stop()

    def stop(self) -> None:
        """Ends `run` after this frame, with no question asked."""
        self.running = False

    def close(self) -> None:
        """Every screen gets to save what it holds, whatever becomes of the others."""
        with contextlib.ExitStack() as closing:
            closing.callback(self.native.destroy)
            closing.callback(self._save_preferences)
            closing.callback(self.stack.clear)
            for screen in self.stack:
                closing.callback(self._close_screen, screen)

    def _close_screen(self, screen: Screen) -> None:
        with self._explaining():
            screen.close()

    def _save_preferences(self) -> None:
        if not self.preferences.full_screen and self.native.size != self._opening_size:
            self.preferences.window = self.native.size
        with contextlib.suppress(UserError, OSError):  # a window size is not worth an error
            self.preferences.save()

    @contextlib.contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except (UserError, OSError) as error:
            self.tell(explain(error), BAD)

    def _show_commands(self) -> None:
        if not self.top.modal:
            self.push(CommandMenu(self, self.top.commands()))

    def _open_keyboard(self, entry: Entry) -> None:
        self.push(Keyboard(self, entry))

    def _open_dropped(self, path: Path) -> None:
        self.top.interrupt()
        self.open("Opening the replay", lambda: self._replay_screen(self, path))

    @property
    def _units_per_point(self) -> float:
        """Events come in the window's points, of which a dense display has fewer than pixels."""
        return self.ui.canvas.box.w / self.native.size[0]

    def _handle(self, event: pygame.Event) -> str:
        """Returns a sound if the event changed something, in which case the next must wait for a new drawing."""
        ui = self.ui
        key = events.key_of(event)
        repeated = getattr(event, "repeated", False)
        if event.type in events.POINTER_EVENTS and hasattr(event, "pos"):
            ui.pointer = (event.pos[0] * self._units_per_point, event.pos[1] * self._units_per_point)
            self._painter.own_pointer = False
        if event.type == pygame.WINDOWFOCUSGAINED:
            self._text_input.restate()
        if event.type in (pygame.QUIT, pygame.WINDOWCLOSE):
            self.quit()
        elif event.type in INTERRUPTIONS:
            self.top.interrupt()
        elif event.type == pygame.DROPFILE:
            self._open_dropped(Path(event.file))
        elif (repeated and key not in events.REPEATING) or self.top.take(event):
            pass
        elif event.type == SCORES_DROPPED:
            raise UserError("To merge score files, open Baselines and drop them there.")
        elif key == "F11":
            self.set_full_screen(not self.preferences.full_screen)
        elif key == "F1":
            self._show_commands()
        elif key in events.POINTING:
            events.nudge_pointer(ui, key, repeated)
            self._painter.own_pointer = True
        elif key:
            return events.press_key(ui, self.top.commands(), key, event.type == PAD)
        elif event.type == pygame.TEXTINPUT:
            return events.type_text(ui, event.text)
        elif event.type in events.POINTER_EVENTS:
            return events.use_pointer(ui, event)
        return ""

    def _take_events(self, seconds: float) -> None:
        self.inputs.gather(seconds)
        while self.inputs.waiting and self.top is self._drawn:
            event = self.inputs.waiting.popleft()
            top = self.top
            self._until_redraw = 0.0
            sound = "move"  # if it ends in a message
            with self._explaining():
                sound = self._handle(event)
            if self.top is not top:
                self.inputs.drop_text_of(event)
            if sound == events.AGAIN:
                self.inputs.waiting.appendleft(event)
            if sound:
                self.play(sound)
                break

    def _typing_area(self) -> pygame.Rect | None:
        focused = self.ui.focused
        if focused and focused.entry:
            box = focused.box
        elif self.top.takes_text:
            box = self.ui.canvas.box.centred(1, 1)
        else:
            return None
        return pygame.Rect([length / self._units_per_point for length in (box.x, box.y, box.w, box.h)])

    def draw(self) -> None:
        screen = self.top
        canvas = self.ui.canvas
        surface = self.native.get_surface()
        if surface is not canvas.surface or Canvas(surface).scale != canvas.scale or screen is not self._drawn:
            canvas = Canvas(surface)
        self.ui = Ui(
            canvas,
            screen.focus,
            pointer=self.ui.pointer,
            accent=screen.accent,
            calm=self.preferences.reduced_motion,
            device=self.inputs.device,
            open_keyboard=self._open_keyboard,
        )
        self._painter.paint(self.ui, self.stack)
        self.native.flip()
        self._drawn = screen
        is_unfinished = self.ui.recover_focus() or canvas.has_stale_layers
        self._until_redraw = 0.0 if is_unfinished else screen.redraw_every
        self._text_input.place(self._typing_area())

    def frame(self, seconds: float) -> None:
        """Events, then `seconds` of time, then a drawing if anything may have changed."""
        self._take_events(seconds)
        with self._explaining():
            self.top.update(seconds)
        self._painter.toast.shown += seconds
        self._until_redraw -= seconds
        if self._until_redraw <= 0 or self.top is not self._drawn:
            self.draw()
        elif self.top.animated:
            self._animate()

    def _animate(self) -> None:
        if self.native.get_surface() is self.ui.canvas.surface and self._painter.paint_motion(self.ui, self.top):
            self.native.flip()
        else:
            self.draw()

    def run(self, on_frame: Callable[[float], Any] = lambda seconds: None) -> None:
        """`on_frame` is told how long each frame's work took."""
        last = time.perf_counter()
        while self.running:
            start = time.perf_counter()
            with making_a_frame():
                self.frame(min(start - last, 0.1))  # after a stall the game waits; it does not race to catch up
            last = start
            on_frame(time.perf_counter() - start)
            time.sleep(max(start + FRAME - time.perf_counter(), 0.001))
