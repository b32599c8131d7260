"""The state as release 0.1.0 laid it out. Its checkpoints hold games in progress as these bytes."""

import numpy as np

FIRST_LAYOUT = np.dtype(
    [
        *((name, "i1") for name in ("arcade", "seats", "width", "height")),
        ("turn", "i4"),
        *((name, "i1", (11, 16)) for name in ("tile", "item", "fuse", "owners", "blast", "slide", "fire", "lit_by")),
        ("burning", "i1"),
        ("over", "?"),
        ("bombs", "i4"),
        *((name, "i1", 143) for name in ("bomb_x", "bomb_y")),
        *((name, "i1", 4) for name in ("x", "y", "corner", "alive", "ending")),
        *((name, "i4", 4) for name in ("score", "reward", "scored_at")),
        *((name, "i1", 4) for name in ("stock", "reach", "kick")),
    ],
    align=True,
)
