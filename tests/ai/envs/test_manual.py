import re

from game.catalog import GAMES
from game.storage.folders import ROOT


def test_the_manual_gives_every_encodings_shape_and_channels():
    page = (ROOT / "docs/agents.md").read_text("utf-8")
    written = re.findall(r"\| `(\w+)` \| ([\d×]+) \| (\d) \| (.*) \|", page)
    true = []
    for game in GAMES.values():
        for rules in game.options()["rules"].choices:
            for name in game.encodings:
                encoding = game(rules=rules).encoding(name)
                channels = ", ".join(channel.name for channel in encoding.channels)
                true.append((name, "×".join(map(str, encoding.shape)), str(encoding.outputs), channels))
    assert sorted(written) == sorted(true)
