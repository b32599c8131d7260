"""Every setting of a new run, with its meaning and the paper's value."""

from ai.viewer.draft import Draft
from ai.viewer.watch import Watch
from game.options.fields import show
from game.options.formatting import label
from game.ui.screens import forms
from game.ui.toolkit import widgets
from game.ui.toolkit.box import Box
from game.ui.toolkit.focus import Ui
from game.ui.toolkit.screen import Screen, header
from game.ui.toolkit.theme import BAD, BODY, FAINT, GAP, MUTED, ROW, SMALL, TEXT
from game.ui.window import Window, WindowScreen


def start_and_watch(window: Window, draft: Draft, instead_of: Screen | None = None) -> None:
    window.open("Starting the run", lambda: Watch(window, draft.start()), instead_of)


class RunForm(WindowScreen):
    def __init__(self, window: Window, draft: Draft) -> None:
        super().__init__(window)
        self.draft, self.accent = draft, draft.game.accent
        self.focus.name = "Start and watch"

    def draw(self, ui: Ui, box: Box) -> None:
        canvas, draft, options = ui.canvas, self.draft, list(self.draft.options().items())
        header(canvas, box, "New run", f"{draft.game.title} · {draft.learner.title}")
        bar = box.cut_top(ROW, GAP)
        start = bar.cut_right(190, GAP)
        canvas.text("Name", bar.cut_left(166).inset(14, 0), BODY, MUTED)
        hint = "Leave empty for a numbered one"
        widgets.text_field(ui, bar.cut_left(300), "Name", draft.name, forms.setter(draft, "name"), hint)
        widgets.button(ui, start, "Start and watch", lambda: start_and_watch(self.window, draft, self), primary=True)
        for index, row in widgets.rows(ui, widgets.panel(canvas, box).inset(0, 4), "settings", len(options), 32):
            name, option = options[index]
            text = draft.texts[name]
            canvas.text(label(name), row.cut_left(152), BODY, TEXT if text == show(option.default) else ui.accent)
            forms.control(ui, row.cut_left(180, 14), name, option, text, draft.setter(name))
            source, ink = ("paper", MUTED) if option.paper else ("default", FAINT)
            row.cut_right(canvas.text(f"{source}: {show(option.default) or 'none'}", row, SMALL, ink, 1), GAP)
            fault = forms.fault(name, option, text)
            canvas.text(fault or option.meaning, row, SMALL._replace(size=14), BAD if fault else MUTED)
