"""A user's Python file with `act`, and perhaps `reset()`, as a player."""

import sys
from collections.abc import Sequence
from pathlib import Path

from ai.agents.aids import aided_mask
from ai.agents.hosting.game_view import describe_game
from ai.agents.hosting.instances import Instances, Turn
from ai.agents.hosting.messages import Message
from ai.agents.hosting.process import BotFailed
from ai.agents.source import SOURCE_LIMIT
from game.core.batch import GameBatch
from game.core.encoding import Observation
from game.core.kernel import Array
from game.core.settings import Settings
from game.core.view import View
from game.options.errors import UserError, pick, plain

MAX_FAULTS = 10  # different ones that are told


class ExternalBot:
    """When the file raises, answers nonsense or is too slow, its seat carries on as if no key had been pressed.

    When its process dies, `act` raises `BotDied`.
    """

    def __init__(self, path: Path, settings: Settings, in_contest: bool = False) -> None:
        if not path.is_file():
            raise UserError(f"There is no bot file at {path}.")
        if path.stat().st_size > SOURCE_LIMIT:
            reason = f"is too large: the limit is {SOURCE_LIMIT:,} bytes. Keep data in a file beside it"
            raise BotFailed(f"{path} {reason}.", f"it {reason}")
        self.path = path.absolute()
        self.settings = settings
        self.complaint = ""  # about the last turn
        self.missed_turns = 0
        self.faults: set[str] = set()  # those that have been told
        self._instances = Instances(self.path, describe_game(settings), in_contest)
        try:
            self._take_up(self._instances.load_spare())
        except BaseException:
            self.close()
            raise

    def _take_up(self, declared: Message) -> None:
        settings = self.settings
        if declared["game"] and plain(declared["game"]) != settings.game:
            reason = f"is a bot for {declared['game']}, not {settings.game}"
            raise BotFailed(f"{self.path} {reason}.", f"it {reason}")
        self._encoding = settings.encoding(pick(declared["encoding"], settings.encodings, "ENCODING"))
        self._takes = declared["takes"]
        if "game" in self._takes:
            batch = GameBatch(settings, 1)
            batch.step(batch.all_games[:0])  # compiled here, so that its processes find the rules in the cache

    def close(self) -> None:
        """Ends its processes. Asked again, it starts others."""
        self._instances.close()

    def leave_games(self) -> None:
        self._instances.leave_games()

    def _miss_turn(self, fault: str) -> None:
        self.missed_turns += 1
        self.complaint = f"{self.path.name} missed a turn: {fault}"
        if fault not in self.faults and len(self.faults) < MAX_FAULTS:
            self.faults.add(fault)
            print(self.complaint, file=sys.stderr)

    def _turn(self, view: View, row: int, observation: Observation, masks: Array | None) -> Turn:
        """Holds only what its `act` takes, and never a random stream."""
        game = int(view.games[row])
        seat = int(view.seats[row])
        inputs: Message = {"outputs": observation.action_map[row].tolist()}
        if "observation" in self._takes:
            inputs["observation"] = observation.inputs[row].tobytes()
            inputs["shape"] = self._encoding.shape
        if masks is not None:
            inputs["mask"] = masks[row].tolist()
        if "game" in self._takes:
            inputs["state"] = view.states[game : game + 1].tobytes()
            inputs["seat"] = seat
        return Turn((game, seat), view.moment(row), inputs)

    def ask(self, view: View, rows: Sequence[int]) -> list[Message]:
        """Its reply for each of these rows."""
        observation = self._encoding.observe(view)
        masks = aided_mask(self.settings, self._encoding, view, observation) if "mask" in self._takes else None
        return self._instances.play([self._turn(view, row, observation, masks) for row in rows])

    def act(self, view: View) -> Array:
        self.complaint = ""
        rows = view.playing_rows()
        actions = self.settings.engine.default_action(view).copy()
        for row, reply in zip(rows, self.ask(view, rows), strict=True):
            if "fault" in reply:
                self._miss_turn(reply["fault"])
            else:
                actions[row] = reply["action"]
        return actions
