"""Controls for any `Options`."""

from collections.abc import Callable, Sequence

from game.catalog import GAMES
from game.errors import UserError
from game.options import Option, show
from game.scores.protocol import PACES
from game.settings import Settings
from game.ui import widgets
from game.ui.box import Box
from game.ui.focus import Ui
from game.words import label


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


def game_row(ui: Ui, form: Box, chosen: type[Settings], choose: Callable[[type[Settings]], object]) -> None:
    row = widgets.labelled(ui.canvas, form, "Game")
    widgets.choice(ui, row, "game", list(GAMES.values()), chosen, choose, lambda kind: kind.title)


def pace_row(ui: Ui, form: Box, chosen: str, choose: Callable[[str], object]) -> None:
    widgets.choice(ui, widgets.labelled(ui.canvas, form, "Speed"), "pace", list(PACES), chosen, choose)


def _setting_choice(
    ui: Ui,
    box: Box,
    settings: Settings,
    name: str,
    offered: Sequence[str],
    change: Callable[[Settings], object],
    possible: Callable[[Settings], bool],
) -> None:
    variants = {text: settings.seating(4).but(**{name: text}) for text in offered}
    texts = [text for text, variant in variants.items() if possible(variant)]
    widgets.choice(
        ui,
        box,
        name,
        texts or [show(getattr(settings, name))],
        show(getattr(settings, name)),
        lambda text: change(variants.get(text, settings)),
    )


def settings_rows(
    ui: Ui,
    form: Box,
    settings: Settings,
    change: Callable[[Settings], object],
    possible: Callable[[Settings], bool] = lambda _: True,
) -> None:
    """A row of choices for each of a game's settings, apart from the number of seats."""
    for name, option in settings.options().items():
        if offered := option.choices or settings.boards_on_offer.get(name):
            row = widgets.labelled(ui.canvas, form, label(name).capitalize())
            _setting_choice(ui, row, settings, name, offered, change, possible)
