"""Starts a game on screen."""

from collections.abc import Mapping, Sequence
from typing import Any

from game.core.settings import Settings
from game.scores.store import RecordedSet
from game.session.seating import quick_session
from game.session.session import SessionSpec
from game.ui.screens.game_screen import GameScreen
from game.ui.screens.replay_screen import ReplayScreen
from game.ui.window import Window


class Play(GameScreen):
    def __init__(self, window: Window, spec: SessionSpec, recorded: RecordedSet | None = None) -> None:
        super().__init__(window, spec, ReplayScreen, recorded)


def quick_game(
    window: Window,
    kind: type[Settings],
    asked: Mapping[str, Any] | None = None,
    names: Sequence[str] | None = None,
    seed: int | None = None,
) -> Play:
    spec = quick_session(window.services.registry, kind, asked or {}, names, window.preferences.name, seed)
    return Play(window, spec)
