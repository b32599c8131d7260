"""What a new run is paid for, and what it sees."""

import functools
import shlex
from collections.abc import Callable

from ai.viewer.draft import Draft
from ai.viewer.rewards import shaping
from ai.viewer.story import glossary
from game.options.formatting import signed
from game.ui.toolkit import widgets
from game.ui.toolkit.box import Box
from game.ui.toolkit.focus import Spot, Ui
from game.ui.toolkit.screen import Command, header
from game.ui.toolkit.theme import BACK, BODY, FAINT, GAP, LINE, MUTED, ROW, SMALL, STRONG, TEXT
from game.ui.window import Window, WindowScreen

NEED_RIVALS = ("kill", "win")
TICK = ((0.22, 0.52), (0.42, 0.72), (0.78, 0.3))  # within its box


class RewardsForm(WindowScreen):
    def __init__(self, window: Window, draft: Draft, start: Callable[["RewardsForm"], object]) -> None:
        """Refuses a draft whose reward or hidden channels were mistyped."""
        super().__init__(window)
        self.draft = draft
        self.accent = draft.settings.accent
        self.channels = shaping.channels(draft)
        self.usual = shaping.usual_weights(draft)
        self._start = functools.partial(start, self)
        self._read()

    def _read(self) -> None:
        self.weights = shaping.weights(self.draft)
        self.hidden = shaping.hidden(self.draft)

    def _weigh(self, event: str, weight: float) -> None:
        shaping.set_weight(self.draft, event, weight)
        self._read()

    def _toggle(self, channel: str) -> None:
        shaping.toggle(self.draft, channel)
        self._read()

    def _reset(self) -> None:
        shaping.reset(self.draft)
        self._read()

    def commands(self) -> list[Command]:
        return [
            Command("S", "Start and watch", self._start),
            Command("D", "Defaults", self._reset),
            Command("Esc", "Back, keeping these", self.window.pop),
        ]

    def flags(self) -> str:
        """The same for the command line."""
        words = []
        if changed := [f"{event}={weight:g}" for event, weight in self.weights.items() if weight != self.usual[event]]:
            words += ["--reward", *changed]
        if self.hidden:
            words += ["--hide", *self.hidden]
        return shlex.join(words).replace("'", '"')  # which Windows' shells take too

    def _draw_event(self, ui: Ui, row: Box, event: str) -> None:
        canvas = ui.canvas
        weight = self.weights[event]
        colour = TEXT if weight == self.usual[event] else ui.accent
        top = row.cut_top(22, 2)
        canvas.text(event, top.cut_left(70), STRONG, colour)
        canvas.text(signed(f"{weight:g}"), top.cut_right(56), STRONG, colour, 1)
        if weight != self.usual[event]:
            canvas.text(f"usually {signed(f'{self.usual[event]:g}')}", top.cut_right(90), SMALL, FAINT, 1)
        canvas.text(shaping.EVENTS.get(event, ""), top, SMALL, MUTED)
        track = row.cut_top(26).inset(12, 0)
        canvas.fill(track.centred(1.5, 14), FAINT)
        widgets.slider(
            ui,
            track,
            f"reward {event}",
            shaping.share_of(weight),
            lambda share: self._weigh(event, shaping.weight_at(share)),
            lambda step: self._weigh(event, shaping.stepped(weight, step)),
            zero=shaping.share_of(0),
        )

    def _draw_channel(self, ui: Ui, row: Box, name: str, about: str) -> None:
        canvas = ui.canvas
        is_seen = name not in self.hidden
        widgets.plate(ui, Spot(f"sense {name}", row, functools.partial(self._toggle, name)))
        inside = row.inset(10, 0)
        tick = inside.cut_left(18, 10).centred(18, 18)
        canvas.rimmed(tick, ui.accent if is_seen else BACK, 4, ui.accent if is_seen else LINE)
        if is_seen:
            canvas.line([tick.at(*point) for point in TICK], BACK, 2.2)
        canvas.text(name, inside.cut_left(100, 6), BODY, TEXT if is_seen else MUTED)
        canvas.two_lines(about if is_seen else "Hidden: always 0, in training and in play.", inside, SMALL, MUTED)

    def draw(self, ui: Ui, box: Box) -> None:
        canvas = ui.canvas
        draft = self.draft
        aids = draft.config().aids(draft.settings)
        about = f"{draft.settings} · {draft.learner.title} · {glossary.aids_words(aids)}"
        header(canvas, box, "Rewards and senses", about)
        bar = box.cut_bottom(ROW, GAP)
        left, right = box.columns(1, 1.15)
        events = [event for event in self.weights if draft.settings.has_opponents or event not in NEED_RIVALS]
        room = widgets.panel(canvas, left, "What it is paid for")
        canvas.text("A cost is negative. Scores stay the game's own.", room.cut_bottom(18, 4), SMALL, MUTED)
        for index, row in widgets.rows(ui, room, "events", len(events), 58):
            self._draw_event(ui, row, events[index])
        room = widgets.panel(canvas, right, "What it sees")
        if aids:
            canvas.text("Its aids still know the whole board, whatever you hide.", room.cut_bottom(18, 4), SMALL, MUTED)
        for index, row in widgets.rows(ui, room, "channels", len(self.channels), 36, 5):
            self._draw_channel(ui, row, self.channels[index].name, self.channels[index].about)
        start, reset, _ = self.commands()
        corner = bar.cut_right(190, GAP)
        widgets.command_button(ui, bar.cut_right(130, GAP), reset)
        widgets.command_button(ui, corner, start, primary=True)
        canvas.text(self.flags(), bar, SMALL, MUTED)
