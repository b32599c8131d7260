"""Hand-written leanings that make a trained bot move like a person, and give it a character."""

from typing import NamedTuple


class Habits(NamedTuple):
    """All but `pauses` are added to the logits of a policy, which still chooses among what its mask allows."""

    commitment: float = 0.0  # against undoing its last step. Any at all also ends a long stand.
    care: float = 0.0  # for room to move and for traps, and against bombs that neither dig nor trap
    chase: float = 0.0  # for the way to a rival, or against it if negative
    greed: float = 0.0  # for the way to power-ups and crates, or against it if negative
    pauses: float = 0.0  # the share of its time for which it stops to think, where no blast threatens it
