"""Small screens that lie over another: questions, menus and waiting."""

import functools
import math
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future
from typing import Any, TypeVar

from game.ui.toolkit import widgets
from game.ui.toolkit.box import Box
from game.ui.toolkit.canvas import LEADING
from game.ui.toolkit.focus import Ui
from game.ui.toolkit.jobs import Meter
from game.ui.toolkit.screen import Command, Screen, ScreenStack
from game.ui.toolkit.theme import BODY, LINE, MUTED, SMALL, TEXT, TITLE, mix

Choice = TypeVar("Choice")
WIDTH = 480
BUTTON = 38
SPACE = 8
MOST_ROWS = 9  # of buttons in sight
COLUMN = 270
SPOKES = 12
POINTER_HINT = "Shift with the arrows, or the right stick, moves the pointer."


def dismissal(label: str) -> Command:
    """The answer that only closes its dialog."""
    return Command("Esc", label, lambda: None)


class Dialog(Screen):
    """A question with a button for each answer. Any answer closes it first. A command with no key is only a button."""

    modal = True
    body_height = 0.0

    def __init__(self, window: ScreenStack, title: str, text: str = "", answers: Sequence[Command] = ()) -> None:
        super().__init__(window)
        self.title = title
        self.text = text
        self.accent = window.top.accent
        self.answers = list(answers) or [dismissal("OK")]

    def _closing(self, answer: Command) -> Command:
        def run() -> None:
            self.window.pop()
            answer.run()

        return answer._replace(run=run)

    def commands(self) -> list[Command]:
        keyed = [self._closing(answer) for answer in self.answers if answer.key]
        if not any(command.key == "Esc" for command in keyed):
            keyed.append(Command("Esc", "Cancel", self.window.pop))
        return keyed

    def draw_body(self, ui: Ui, box: Box) -> None:
        """For more than words, in `body_height` units."""

    def draw(self, ui: Ui, box: Box) -> None:
        canvas = ui.canvas
        shown = min(len(self.answers), MOST_ROWS)
        text_height = len(canvas.lines(self.text, WIDTH - 56)) * BODY.size * LEADING
        gap = 12 if self.text else 0
        card = box.centred(WIDTH, 90 + text_height + gap + self.body_height + shown * (BUTTON + SPACE))
        inside = widgets.card(canvas, card).inset(28, 22)
        canvas.text(self.title, inside.cut_top(36, 14), TITLE, TEXT, 0.5)
        canvas.paragraph(self.text, inside, BODY, MUTED, 0.5)
        inside.cut_top(gap)
        self.draw_body(ui, inside.cut_top(self.body_height))
        self.draw_answers(ui, inside)

    def draw_answers(self, ui: Ui, box: Box) -> None:
        for index, row in widgets.rows(ui, box, "answers", len(self.answers), BUTTON, SPACE):
            widgets.command_button(ui, row, self._closing(self.answers[index]), name=f"answer {index}")


class CommandMenu(Dialog):
    """All of a screen's commands, in as many columns as show them at once."""

    def __init__(self, window: ScreenStack, commands: Sequence[Command]) -> None:
        super().__init__(window, "Commands", POINTER_HINT, [command for command in commands if command.key != "Esc"])

    def draw(self, ui: Ui, box: Box) -> None:
        columns = math.ceil(len(self.answers) / MOST_ROWS)
        rows = math.ceil(len(self.answers) / columns)
        card = box.centred(max(WIDTH, 56 + COLUMN * columns), 114 + rows * (BUTTON + SPACE))
        inside = widgets.card(ui.canvas, card).inset(28, 22)
        ui.canvas.text(self.title, inside.cut_top(36, 14), TITLE, TEXT, 0.5)
        ui.canvas.text(self.text, inside.cut_bottom(18), SMALL, MUTED, 0.5)
        places = inside.columns(*[1] * columns, gap=SPACE)
        for index, answer in enumerate(self.answers):
            place = places[index // rows].cut_top(BUTTON, SPACE)
            widgets.command_button(ui, place, self._closing(answer), name=f"answer {index}")


def choose_from(
    window: ScreenStack, title: str, choices: Mapping[str, Choice], choose: Callable[[Choice], object], text: str = ""
) -> None:
    """A menu with a button for each of `choices`, by its label."""
    answers = [Command("", label, functools.partial(choose, choice)) for label, choice in choices.items()]
    window.push(Dialog(window, title, text, answers))


def confirm(window: ScreenStack, title: str, text: str, verb: str, act: Callable[[], object]) -> None:
    """The safe answer has the focus."""
    window.push(Dialog(window, title, text, [dismissal("Cancel"), Command("", verb, act)]))


class Prompt(Dialog):
    """Asks for a line of text. It stays open, with what was typed, if `act` refuses it."""

    body_height = 54

    def __init__(
        self, window: ScreenStack, title: str, text: str, value: str, verb: str, act: Callable[[str], object]
    ) -> None:
        super().__init__(window, title, text, [Command("", verb, self.submit), Command("Esc", "Cancel", window.pop)])
        self.value = value
        self.act = act

    def _closing(self, answer: Command) -> Command:
        return answer

    def submit(self) -> None:
        self.act(self.value)
        self.window.remove(self)

    def draw_body(self, ui: Ui, box: Box) -> None:
        widgets.text_field(
            ui, box.cut_top(BUTTON), "text", self.value, lambda text: setattr(self, "value", text), press=self.submit
        )


class Waiting(Screen):
    """Keeps the window answering while a job runs, then hands on its result."""

    modal = True

    def __init__(
        self,
        window: ScreenStack,
        label: str,
        job: Future[Any],
        then: Callable[[Any], object],
        meter: Meter | None = None,
    ) -> None:
        super().__init__(window)
        self.meter = meter
        self.label = label
        self.job = job
        self.then = then
        self.waited = 0.0
        self.accent = window.top.accent

    def commands(self) -> list[Command]:
        return [Command("Esc", "Cancel", self.window.pop)]

    def close(self) -> None:
        if self.meter:
            self.meter.wanted = False

    def update(self, seconds: float) -> None:
        # Drawn only when the spinner moves on, which leaves the job as much of the interpreter as can be.
        self.animated = int((self.waited + seconds) * SPOKES) > int(self.waited * SPOKES)
        self.waited += seconds
        if self.job.done():
            self.window.pop()
            self.then(self.job.result())

    def draw(self, ui: Ui, box: Box) -> None:
        if self.waited < 0.15:
            return
        canvas = ui.canvas
        card = widgets.card(ui.canvas, box.centred(WIDTH, 150))
        x, y = card.cut_top(76).at(0.5, 0.6)
        for index in range(SPOKES):
            angle = index * math.tau / SPOKES
            glow = (index - int(self.waited * SPOKES)) % SPOKES / SPOKES
            canvas.dot((x + 17 * math.cos(angle), y + 17 * math.sin(angle)), 3.5, mix(LINE, ui.accent, glow))
        canvas.text(self.label, card.cut_top(26).inset(16, 0), BODY, TEXT, 0.5)
        if self.meter:
            widgets.progress(ui, card.cut_top(24).centred(300, 6), self.meter.share)
        elif self.waited > 2:
            note = f"{self.waited:.0f} s. Code is compiled on its first use; after that it starts at once."
            canvas.text(note, card.cut_top(24), SMALL, MUTED, 0.5)
