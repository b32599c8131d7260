"""The options of `reset` that start an environment on a recorded game's board."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from game.core.kernel import Array
from game.core.settings import Settings
from game.options.errors import UserError
from game.options.fields import SEED, Option
from game.scores.store import Scores
from game.scores.trajectories import turns_played
from game.session.conditions import describe_settings
from game.session.replay import SUFFIX, Replay, load_replay


class Start(NamedTuple):
    seed: int
    actions: Array  # by turn and seat, to play before the agent takes over


def _replay(game: object) -> Replay:
    text = str(game)
    return load_replay(Path(text).expanduser()) if text.lower().endswith(SUFFIX) else Scores().replay(text)


def recorded_start(settings: Settings, options: Mapping[str, Any]) -> Start | None:
    """`game` is a saved game's id or a replay file, and `turn` a turn of it. `game_seed` is a game's seed alone."""
    given = {name: value for name, value in options.items() if name in ("game", "game_seed", "turn")}
    if not given:
        return None
    if given.keys() == {"game_seed"}:
        return Start(SEED.read("game_seed", given["game_seed"]), np.zeros((0, settings.per_board), np.int8))
    if "game" not in given or "game_seed" in given:
        raise UserError("To reset to a recorded board, give either game_seed, or game and perhaps turn.")
    replay = _replay(given["game"])
    if replay.setup.settings != settings:
        raise UserError(
            f"That game is of {describe_settings(replay.setup.settings)}, and this environment is of "
            f"{describe_settings(settings)}. Make it with the game's settings."
        )
    last_turn = max(turns_played(replay, 0) - 1, 0)
    turn = Option(0, "", 0, last_turn).read("turn", given.get("turn", 0))
    return Start(replay.setup.seed, replay.actions[:turn, : settings.per_board])
