"""A form's choice among the shipped maps and the person's own."""

from collections.abc import Callable

from game.core.settings import Settings
from game.ui.screens.editor.library import map_choices, saved_maps
from game.ui.screens.forms import Form


class MapRow:
    """It reads the saved maps only when the settings change. Make a new one to have them read again."""

    def __init__(self) -> None:
        self._settings: Settings | None = None
        self._choices: list[Settings] = []

    def draw(
        self,
        form: Form,
        settings: Settings,
        change: Callable[[Settings], object],
        possible: Callable[[Settings], bool] = lambda _: True,
    ) -> None:
        if not (settings.map_format and settings.shipped_maps()):
            return
        if settings != self._settings:
            self._settings = settings
            self._choices = map_choices(settings, saved_maps(settings.map_format))
        choices = list(filter(possible, self._choices)) or [settings]
        form.choice("Map", choices, settings, change, lambda chosen: chosen.map_name)
