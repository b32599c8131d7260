"""The person's own maps, which are text files in the saves folder, and the games that can be played on a map."""

import contextlib
import itertools
from collections.abc import Iterable
from pathlib import Path

from game.core.maps import Map, MapFormat
from game.core.settings import Settings
from game.options.errors import UserError, plain
from game.storage.folders import saves
from game.storage.names import file_name
from game.storage.writing import replacing
from game.ui.screens.editor.sketch import Sketch

MOST_SEATS = 4


def _folder(form: MapFormat) -> Path:
    return saves() / "maps" / form.game


def saved_paths(form: MapFormat) -> list[Path]:
    return sorted(_folder(form).glob("*.txt"), key=lambda path: plain(path.stem))


def saved_maps(form: MapFormat) -> dict[Map, Path]:
    """Those that can be played."""
    maps = {}
    for path in saved_paths(form):
        with contextlib.suppress(UserError, OSError):  # the editor says what is wrong with it
            maps[form.read_typed(path)] = path
    return maps


def path_for(form: MapFormat, name: str) -> Path:
    """That of the saved map with this name in any letter case, or else a new one."""
    name = file_name(name)
    if plain(name) in map(plain, (form.own_board, *form.shipped)):
        raise UserError(f"'{name}' is a map that comes with the game. Give yours another name.")
    same_name = (path for path in saved_paths(form) if plain(path.stem) == plain(name))
    return next(same_name, _folder(form) / f"{name}.txt")


def free_path(form: MapFormat, stem: str) -> Path:
    paths = (path_for(form, f"{stem} {number}") for number in itertools.count(1))
    return next(path for path in paths if not path.exists())


def save(sketch: Sketch, path: Path) -> None:
    with replacing(path) as draft:
        draft.write_text("\n".join(sketch.lines(path.stem)) + "\n", encoding="utf-8")


def rules_with_maps(kind: type[Settings]) -> list[Settings]:
    games = (kind.of({"rules": rules}) for rules in kind.options()["rules"].choices)
    return [settings for settings in games if settings.shipped_maps()]


def nearest_with_maps(settings: Settings) -> Settings:
    """The same rules if they take a map, or else the game's first that do."""
    games = rules_with_maps(type(settings))
    return next((game for game in games if game.ladder == settings.ladder), games[0])


def on_map(settings: Settings, board: Map) -> Settings:
    """With a player on each start, as far as the rules allow."""
    return settings.seating(2).but(map=board).seating(MOST_SEATS)


def map_choices(settings: Settings, saved: Iterable[Map]) -> list[Settings]:
    """These settings on each shipped and saved map that their rules can use, with the same seats if it has room."""
    choices = []
    for board in (*settings.shipped_maps(), *saved):
        with contextlib.suppress(UserError):
            choices.append(settings.seating(2).but(map=board).seating(settings.per_board))
    return list(dict.fromkeys(choices))
