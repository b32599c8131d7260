"""Every setting of a new run that would have an effect, with its meaning and its default."""

from collections.abc import Callable

from ai.training.run_folder import Run
from ai.viewer.draft import Draft
from ai.viewer.rewards.screen import RewardsForm
from ai.viewer.story import glossary
from ai.viewer.watch import Watch
from game.options.formatting import label
from game.ui.screens import forms
from game.ui.toolkit import widgets
from game.ui.toolkit.box import Box
from game.ui.toolkit.focus import Ui
from game.ui.toolkit.screen import Screen, header
from game.ui.toolkit.theme import BAD, BODY, FAINT, GAP, MUTED, ROW, SMALL, TEXT
from game.ui.window import Window, WindowScreen

HandOver = Callable[[Run], bool]


def start_and_watch(window: Window, draft: Draft, hand_over: HandOver, instead_of: Screen | None = None) -> None:
    window.open("Starting the run", lambda: Watch(window, draft.start(hand_over)), instead_of)


def open_rewards(window: Window, draft: Draft, hand_over: HandOver) -> None:
    def start(form: Screen) -> None:
        start_and_watch(window, draft, hand_over, form)

    window.open("Listing its senses", lambda: RewardsForm(window, draft, start))


class RunForm(WindowScreen):
    def __init__(self, window: Window, draft: Draft, hand_over: HandOver) -> None:
        super().__init__(window)
        self.draft = draft
        self.accent = draft.settings.accent
        self.focus.name = "Start and watch"
        self._hand_over = hand_over

    def _start(self) -> None:
        start_and_watch(self.window, self.draft, self._hand_over, self)

    def _open_rewards(self) -> None:
        open_rewards(self.window, self.draft, self._hand_over)

    def _draw_settings(self, ui: Ui, box: Box) -> None:
        canvas = ui.canvas
        draft = self.draft
        options = list(draft.options().items())
        texts = draft.texts()
        defaults = draft.default_texts()
        for index, row in widgets.rows(ui, box, "settings", len(options), 34):
            name, option = options[index]
            text = texts[name]
            fault = forms.fault(name, option, text)
            canvas.text(label(name), row.cut_left(152), BODY, TEXT if text == defaults[name] else ui.accent)
            forms.control(ui, row.cut_left(180, 14), name, option, text, draft.setter(name))
            if option.paper or text != defaults[name]:
                source = "paper" if option.paper else "default"
                row.cut_right(canvas.text(f"{source}: {defaults[name] or 'none'}", row, SMALL, FAINT, 1), GAP)
            canvas.two_lines(fault or option.meaning, row, SMALL, BAD if fault else MUTED)

    def draw(self, ui: Ui, box: Box) -> None:
        draft = self.draft
        aids = glossary.aids_words(draft.config().aids(draft.settings))
        header(ui.canvas, box, "New run", f"{draft.settings.title} · {draft.learner.title} · {aids}")
        bar = box.cut_top(ROW, GAP)
        start = bar.cut_right(190, GAP)
        rewards = bar.cut_right(190, GAP)
        ui.canvas.text("Name", bar.cut_left(166).inset(14, 0), BODY, MUTED)
        name = bar.cut_left(300)
        widgets.text_field(ui, name, "Name", draft.name, forms.setter(draft, "name"), "Leave empty for a numbered one")
        widgets.button(ui, rewards, "Rewards and senses", self._open_rewards)
        widgets.button(ui, start, "Start and watch", self._start, primary=True)
        self._draw_settings(ui, widgets.panel(ui.canvas, box).inset(0, 4))
