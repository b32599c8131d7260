"""Whatever becomes of a map's file, it is refused with a reason, or it can be played. FUZZ=20000 makes a long run."""

import os
import random

import pytest

from game.bomberman.settings import Bomberman
from game.core.batch import GameBatch
from game.core.players import Script
from game.options.errors import UserError
from game.snake.settings import Snake
from game.storage.folders import ASSETS

CASES = int(os.environ.get("FUZZ", "300"))
STRAYS = [*"####....12345x?bk:| \t\n\r\0é…１\u2028", "name:", "look: ice\n"]


def mutated(rng, text):
    lines = text.split("\n")
    at = rng.randrange(len(text) + 1)
    cut = rng.randrange(len(lines) + 1)
    return rng.choice(
        [
            text[:at] + rng.choice(STRAYS) + text[at + 1 :],
            text[:at] + rng.choice(STRAYS) + text[at + 1 :],
            text[:at] + rng.choice(STRAYS) + text[at:],
            text[:at],
            text.replace(rng.choice(".#?x1234"), rng.choice(STRAYS), rng.choice([1, 5, 10_000])),
            "\n".join(lines[:cut] + lines[cut + rng.randrange(8) :]),
            "\n".join(lines[: cut + 1] + lines[cut:]),
            "\n".join(line if ":" in line else line[:cut] + line[cut + 2 :] for line in lines),
            "\n".join(line if ":" in line else f"#{line}#" for line in lines),
        ]
    )


@pytest.mark.parametrize("usual", [Bomberman("arcade", 2), Snake(), Snake(rules="duel")], ids=str)
def test_a_mutated_map_is_refused_or_can_be_played(tmp_path, usual):
    rng = random.Random(0)
    originals = [path.read_text("utf-8") for path in sorted((ASSETS / "maps" / usual.game).iterdir())]
    path = tmp_path / "map.txt"
    played = 0
    for _ in range(CASES):
        text = rng.choice(originals)
        for _ in range(rng.randint(1, 4)):
            text = mutated(rng, text)
        path.write_bytes(text.encode())
        try:
            settings = usual.but(map=usual.map_format.read_typed(path)).seating(4)
        except UserError:
            continue
        assert settings.map_format.read_stored(str(settings.map)) == settings.map
        batch = GameBatch.seeded(settings, [0])
        for _ in range(30):
            batch.ask(Script(settings, "scripted"), True)
            batch.step(batch.all_games)
        assert (batch.x < batch.states["width"]).all()
        assert (batch.y < batch.states["height"]).all()
        played += 1
    assert CASES / 30 < played < CASES / 2
