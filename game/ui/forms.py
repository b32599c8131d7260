"""Controls for any `Options`."""

from collections.abc import Callable

from game.errors import UserError
from game.options import Option, show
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
            variants = {text: settings.seating(4).but(**{name: text}) for text in offered}
            variants = {text: variant for text, variant in variants.items() if possible(variant)}
            variants[show(getattr(settings, name))] = settings
            box = widgets.labelled(ui.canvas, form, label(name).capitalize())
            widgets.choice(
                ui,
                box,
                name,
                list(variants.values()),
                settings,
                change,
                lambda variant, name=name: show(getattr(variant, name)),
            )  # type: ignore[misc]
