"""Columns of labelled controls, and controls for any `Options`."""

import contextlib
import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from game.catalog import GAMES
from game.core.settings import Settings
from game.options.errors import UserError
from game.options.fields import Option, Size, show
from game.options.formatting import label
from game.session.pace import PACES
from game.ui.toolkit import widgets
from game.ui.toolkit.box import Box
from game.ui.toolkit.focus import Ui
from game.ui.toolkit.theme import BODY, MUTED, ROW

Value = TypeVar("Value")


def setter(owner: object, attribute: str) -> Callable[[Any], None]:
    return functools.partial(setattr, owner, attribute)


@dataclass
class Form:
    """Each row is cut off the top of `box`, and its control's spot is named by its title."""

    ui: Ui
    box: Box
    indent: float = 110
    row_height: float = ROW
    row_gap: float = 8

    def row(self, title: str) -> Box:
        """Returns the room for the control."""
        row = self.box.cut_top(self.row_height, self.row_gap)
        self.ui.canvas.text(title, row.cut_left(self.indent), BODY, MUTED)
        return row

    def choice(
        self,
        title: str,
        values: Sequence[Value],
        value: Value,
        choose: Callable[[Value], object],
        show: Callable[[Value], str] = show,
    ) -> None:
        widgets.choice(self.ui, self.row(title), title, values, value, choose, show)

    def text(self, title: str, value: str, change: Callable[[str], object], hint: str = "") -> None:
        widgets.text_field(self.ui, self.row(title), title, value, change, hint)

    def game(self, chosen: type[Settings], choose: Callable[[type[Settings]], object]) -> None:
        self.choice("Game", list(GAMES.values()), chosen, choose, lambda kind: kind.title)

    def pace(self, chosen: str, choose: Callable[[str], object]) -> None:
        self.choice("Speed", list(PACES), chosen, choose)

    def settings(
        self,
        settings: Settings,
        change: Callable[[Settings], object],
        possible: Callable[[Settings], bool] = lambda _: True,
    ) -> None:
        """A row for each of a game's settings, the rules first, apart from the number of seats and the map."""
        unused = settings.unused(settings)
        for name, option in sorted(settings.options().items(), key=lambda named: named[0] != "rules"):
            if offered := option.choices or settings.boards_on_offer.get(name):
                choices = [variant for variant in _variants(settings, name, offered) if possible(variant)] or [settings]
                text = "–" if name in unused else _row_text(getattr(settings, name))
                self.choice(label(name).capitalize(), choices, settings, change, functools.partial(_always, text))


def _row_text(value: object) -> str:
    return show(value).replace("x", "×") if isinstance(value, Size) else show(value)


def _always(text: str, settings: Settings) -> str:
    return text


@functools.lru_cache(maxsize=64)
def _variants(settings: Settings, name: str, values: tuple[str, ...]) -> list[Settings]:
    """With as many seats as now, or else with a number that the value allows."""
    variants = []
    for value in values:
        for seated in (settings, settings.seating(4), settings.seating(2)):
            with contextlib.suppress(UserError):
                variants.append(seated.but(**{name: value}))
                break
    return variants


def control(ui: Ui, box: Box, name: str, option: Option, text: str, change: Callable[[str], object]) -> None:
    """Edits a setting as text, which `Option.read` checks when it is used."""
    choices = option.choices or (("on", "off") if isinstance(option.default, bool) else ())
    if choices:
        widgets.choice(ui, box, name, choices, text, change)
    else:
        widgets.text_field(ui, box, name, text, change, hint="none")


def fault(name: str, option: Option, text: str) -> str:
    try:
        option.read(name, text)
    except UserError as error:
        return str(error)
    return ""
