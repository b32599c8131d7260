"""A user's Python file with `act`, and perhaps `reset()`, as a player."""

import sys
from collections import Counter
from pathlib import Path

from ai.agents.aids import aided_mask
from ai.agents.hosting.game_view import describe_game
from ai.agents.hosting.instances import Instances, Turn
from ai.agents.hosting.messages import Message, pack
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
        self.in_contest = in_contest  # its faults are then left to the contest's report
        self.complaint = ""  # about the last turn
        self.missed_turns = 0
        self.slow_turns = 0  # those of them that it missed by being too slow
        self.slowest_turn = 0.0  # in seconds of processor time, apart from its first
        self.faults: Counter[str] = Counter()  # missed turns by their reason, for the first few reasons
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

    def start_afresh(self) -> None:
        """Forgets its games and its missed turns."""
        self.missed_turns = 0
        self.slow_turns = 0
        self.faults.clear()
        self._instances.leave_games()

    def _miss_turn(self, reply: Message) -> None:
        fault = reply["fault"]
        self.missed_turns += 1
        self.slow_turns += "too_slow" in reply
        self.complaint = f"{self.path.name} missed a turn: {fault}"
        if fault in self.faults:
            self.faults[fault] += 1
        elif len(self.faults) < MAX_FAULTS:
            self.faults[fault] = 1
            if not self.in_contest:
                print(self.complaint, file=sys.stderr)

    def _turn(self, view: View, row: int, observation: Observation, masks: Array | None) -> Turn:
        """Holds only what its `act` takes, and never a random stream."""
        game = int(view.games[row])
        seat = int(view.seats[row])
        inputs: Message = {"outputs": observation.action_map[row].tolist()}
        if "observation" in self._takes:
            inputs["observation"] = pack(observation.inputs[row].tobytes())
            inputs["shape"] = self._encoding.shape
        if masks is not None:
            inputs["mask"] = masks[row].tolist()
        if "game" in self._takes:
            inputs["state"] = pack(view.states[game : game + 1].tobytes())
            inputs["seat"] = seat
        return Turn((game, seat), view.moment(row), inputs)

    def act(self, view: View) -> Array:
        self.complaint = ""
        observation = self._encoding.observe(view)
        masks = aided_mask(self.settings, self._encoding, view, observation) if "mask" in self._takes else None
        rows = view.playing_rows()
        replies = self._instances.play([self._turn(view, row, observation, masks) for row in rows])
        actions = self.settings.engine.default_action(view).copy()
        for row, reply in zip(rows, replies, strict=True):
            self.slowest_turn = max(self.slowest_turn, reply.get("cpu_used", 0))
            if "fault" in reply:
                self._miss_turn(reply)
            else:
                actions[row] = reply["action"]
        return actions
