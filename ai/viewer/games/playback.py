"""One game of one snapshot. Its weights never change within it."""

from ai.viewer.feed import Snapshot
from ai.viewer.games import transitions
from ai.viewer.games.transitions import Transition
from game.core.kernel import Array
from game.session.match import Match
from game.ui.board.policy_snapshot import PolicySnapshot, policy_snapshot
from game.ui.board.stage import Stage
from game.ui.toolkit.transport import MOST_TURNS_A_FRAME

LINGER = 1.4  # seconds on a finished game


class Playback:
    def __init__(self, snapshot: Snapshot, seed: int, encoding_name: str, exploring: bool = False) -> None:
        """`encoding_name` is what a recorded game's player saw. `exploring` plays as in training."""
        self.snapshot = snapshot
        self.seed = seed
        self.bot = snapshot.bot
        self.exploring = exploring and self.bot is not None
        self.transition: Transition | None = None
        self.last_move = ""  # named as it was offered
        self.seconds = 0.0  # on show, not counting pauses
        self._seconds_over = 0.0
        self._encoding_name = encoding_name
        self._policy: PolicySnapshot | None = None
        self._paper: PolicySnapshot | None = None
        if snapshot.bot:
            self.stage = Stage(transitions.new_match(snapshot.bot, seed))
        else:
            assert snapshot.replay
            self.stage = Stage(Match(snapshot.replay.setup))
        self.stage.glide = 0  # so that the start is seen for a turn

    @property
    def match(self) -> Match:
        return self.stage.match

    @property
    def policy(self) -> PolicySnapshot:
        """What the learner sees and wants in this turn."""
        self._policy = self._policy or policy_snapshot(self.match, 0, self.bot, self._encoding_name)
        return self._policy

    @property
    def paper(self) -> PolicySnapshot:
        """This turn in the paper's encoding, whatever the learner sees."""
        self._paper = self._paper or policy_snapshot(self.match, 0, None, "paper")
        return self._paper

    def chances(self) -> Array | None:
        """Of each action, when it plays as in training."""
        if self.bot and self.exploring:
            return self.bot.training_probabilities(self.match.view(0))[0]
        return None

    @property
    def over(self) -> bool:
        replay = self.snapshot.replay
        return self.match.over or (replay is not None and self.match.turn >= len(replay.actions))

    @property
    def finished(self) -> bool:
        """It is over, and has been seen to be."""
        return self._seconds_over >= LINGER

    @property
    def ending(self) -> str:
        """Empty if it did not come to an end."""
        return self.match.outcome(0).ending if self.match.over else ""

    def set_exploring(self, exploring: bool) -> None:
        self.exploring = exploring and self.bot is not None
        self.transition = None

    def step(self) -> None:
        if self.over:
            return
        before = self.policy.output if self.exploring else None
        if self.bot:
            actions = transitions.next_actions(self.match, self.bot, self.exploring)
        else:
            assert self.snapshot.replay
            actions = self.snapshot.replay.actions[self.match.turn]
        if before:
            self.last_move = self.policy.action_name(int(actions[0]))
        self.stage.play_on_time(actions)
        self._policy = None
        self._paper = None
        if before and self.bot:
            action = int(actions[0])
            self.transition = transitions.transition(self.bot, before.values[0], before.value[0], action, self.match)

    def update(self, seconds: float, speed: float, paused: bool) -> None:
        self.stage.advance(seconds, self.match.settings.pace * speed)
        if paused:
            return
        self.seconds += seconds
        if self.over:
            self._seconds_over += seconds
        for _ in range(min(int(self.stage.glide), MOST_TURNS_A_FRAME)):
            self.step()
