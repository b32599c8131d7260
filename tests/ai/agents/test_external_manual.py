import contextlib
import itertools
import re

import pytest

from ai.agents.hosting.game_view import Game, GameKind, describe_game
from game.catalog import GAMES
from game.core.batch import GameBatch
from game.storage.folders import ROOT

PAGE = (ROOT / "docs/your-bot.md").read_text("utf-8")


def layout_rows(settings, name):
    encoding = settings.encoding(name)
    title = f"{settings.rules}, `{name}`"
    placed = zip(encoding.channels, encoding.starts, strict=False)
    for _, group in itertools.groupby(placed, lambda pair: (pair[0].shape, pair[0].columns)):
        channels, starts = zip(*group, strict=True)
        first = channels[0]
        shape = "×".join(map(str, (len(channels), *first.shape) if len(channels) > 1 else first.shape))
        holds = ", ".join(channel.name for channel in channels)
        if first.rows:
            holds += f". Rows: {', '.join(first.rows)}. Columns"
        if first.columns:
            holds += f": {', '.join(first.columns)}"
        if first.levels:
            holds += f", in equal steps from 0 to 1: {', '.join(first.levels)}"
        yield f"| {title} | {starts[0]} | {shape} | {holds} |"
        title = ""


def test_the_manual_gives_every_encodings_layout():
    rule_sets = [game(rules=rules) for game in GAMES.values() for rules in game.options()["rules"].choices]
    rows = [row for settings in rule_sets for name in settings.encodings for row in layout_rows(settings, name)]
    assert PAGE[PAGE.index("| thesis, `board`") :].splitlines() == rows


@pytest.mark.parametrize("kind", GAMES.values())
def test_the_manual_names_every_field_of_game(kind):
    state = GameBatch.seeded(kind(), [0]).states.tobytes()
    game = Game(GameKind(describe_game(kind()), contextlib.nullcontext), state, 0, (), None)
    assert {*dir(game), *game.me._fields} <= set(re.findall(r"`(\w+)`", PAGE))
