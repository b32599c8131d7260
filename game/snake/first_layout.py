"""The state as release 0.1.0 laid it out. Its checkpoints hold games in progress as these bytes."""

import numpy as np

FIRST_LAYOUT = np.dtype(
    [
        *((name, "i4") for name in ("width", "height", "maze")),
        ("step_reward", "f8"),
        ("turn", "i4"),
        ("over", "?"),
        ("ending", "i1"),
        ("score", "i4"),
        ("reward", "f8"),
        *((name, "i4") for name in ("x", "y", "heading", "length", "head", "hunger", "patience", "open_area")),
        *((name, "i4") for name in ("apples", "goldens")),
        *((name, "i1", 32) for name in ("golden_x", "golden_y")),
        ("golden_born", "i4", 32),
        ("tile", "i1", (48, 64)),
        ("laid", "i4", (48, 64)),
    ],
    align=True,
)
