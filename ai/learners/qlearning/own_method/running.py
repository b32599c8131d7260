"""One run's use of the file: feeds the compiled function, and stops the run when that fails or never returns."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import TypeVar

import numpy as np

from ai.learners.qlearning.exploration import Constants, Generation
from ai.learners.qlearning.hook import HOOK
from ai.learners.qlearning.own_method import faults
from ai.learners.qlearning.own_method.compiled import RAISED, compiled
from ai.learners.qlearning.own_method.source import FUNCTION, SETTINGS, mistake_in_function
from ai.learners.user_code import UserCode
from game.bomberman.state import ACTIONS
from game.core.kernel import Array
from game.options.errors import UserError

Result = TypeVar("Result")
PATIENCE = 10  # seconds that one call may take


class OwnMethod:
    def __init__(self, code: UserCode, constants: Constants) -> None:
        self.program = compiled(code)
        self.shared = self.program.new_record()
        self.shared["address"] = self.program.entry.address
        for name in SETTINGS:
            self.shared[name] = getattr(constants, name)
        self.hook = self.shared.view(np.uint8)[: HOOK.itemsize].view(HOOK)

    def arrays(self) -> dict[str, Array]:
        """Live views of all that it carries from one game to the next."""
        return {"memory": self.shared["memory"][0], "delta": self.shared["delta"]}

    def play(self, generation: Generation, seed: int, games: Callable[[], Result]) -> Result:
        """Runs `games`, the loop that calls the method. A run is only ever stopped between these calls."""
        shared = self.shared
        shared["seed"] = seed % 2**32
        shared["generation"] = generation.number
        shared["generations"] = generation.total
        shared["progress"] = generation.number / max(generation.total - 1, 1)
        shared["error_count"] = len(generation.errors)
        shared["errors"][0, : len(generation.errors)] = generation.errors
        result = self._unless_stuck(games)
        if shared["failed"][0]:
            raise self._failure()
        return result

    def _failure(self) -> UserError:
        code = self.program.code
        action = self.shared["action"][0]
        if action != RAISED:
            return faults.not_an_action(code, action, ACTIONS)
        unplaced = mistake_in_function(code, f"`{FUNCTION}` raised an error, but only when compiled")
        return self.program.fault_in(self.shared) or unplaced

    def _unless_stuck(self, games: Callable[[], Result]) -> Result:
        """Nothing can interrupt compiled code, so it runs on a thread that the process need not wait for."""
        outcome: Future[Result] = Future()

        def work() -> None:
            try:
                outcome.set_result(games())
            except Exception as error:
                outcome.set_exception(error)

        self.shared["calls"] = 0
        threading.Thread(target=work, daemon=True).start()
        calls = 0
        seconds_stuck = 0
        while not wait([outcome], timeout=1).done:
            calls_before = calls
            calls = self.shared["calls"][0]
            seconds_stuck = seconds_stuck + 1 if 0 < calls == calls_before else 0
            if seconds_stuck >= PATIENCE:
                code = self.program.code
                reason = f"`{FUNCTION}` has not returned for {PATIENCE} s. Look for a loop with no end"
                raise mistake_in_function(code, reason)
        return outcome.result()
