"""Which of a run's tests keep their weights: all at first, then ever fewer."""

import math

from ai.agents.bot import Bot
from ai.training.run_folder import Run

HISTORY_BYTES = 80_000_000
HISTORY_LENGTH = 64
HEADER_BYTES = 4096  # allowed for a bot file's spec
LINEAR_SPAN = 4.0  # the whole run's length in units of log(steps), so that late snapshots are not too far apart


def thinned(kept: list[int], steps: int, capacity: int) -> list[int]:
    """The steps to keep, once a test at `steps` is offered. It depends on nothing else, so resuming changes nothing.

    When there is no room, the snapshot whose neighbours are closest together goes. Step 0 always stays.
    """
    if kept and steps <= kept[-1]:
        return kept
    offered = [*kept, steps]
    if len(offered) <= capacity:
        return offered
    if capacity == 1:
        return offered[:1]
    positions = [math.log1p(step) + LINEAR_SPAN * step / steps for step in offered]
    gaps = {index: positions[index + 1] - positions[index - 1] for index in range(1, len(kept))}
    most_crowded = min(gaps, key=gaps.__getitem__)
    if capacity > 2 and positions[-1] - positions[-2] < gaps[most_crowded] / 2:
        return kept  # it would only be dropped at the next test
    del offered[most_crowded]
    return offered


class Snapshots:
    def __init__(self, run: Run, kept: list[int]) -> None:
        self.run = run
        self.kept = kept  # the steps of each

    def offer(self, bot: Bot, steps: int) -> None:
        size = sum(weights.nbytes for weights in bot.weights.values()) + HEADER_BYTES
        room = HISTORY_BYTES // size - 1  # `newest` takes one place
        kept = thinned(self.kept, steps, max(min(room, HISTORY_LENGTH), 1))
        if kept != self.kept:
            bot.save(self.run.snapshot(steps))
            self.kept = kept
            self.delete_others()

    def delete_others(self) -> None:
        for path in set(self.run.history()) - {self.run.snapshot(steps) for steps in self.kept}:
            try:
                path.unlink(missing_ok=True)
            except PermissionError:  # on Windows, a viewer is reading it; it goes with the next one
                continue
