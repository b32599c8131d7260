"""Who can sit in a seat: a person, a script or a network."""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

from game.core.encoding import Encoding, Observation
from game.core.kernel import Array
from game.core.settings import Settings
from game.core.view import View


class Player(Protocol):
    def act(self, view: View) -> Array:
        """An action for each row of the view. `View.moment` tells a player when a row's game is a new one."""


@dataclass(frozen=True)
class PolicyOutput:
    """What a player saw and made of it, a row for each row of a view. Columns are the game's actions."""

    observation: Observation
    values: Array  # expected return, or probability if `as_probabilities`; NaN for an action that it does not have
    action_mask: Array  # after its action mask and any look-ahead
    value: Array  # the return that it expects from here
    as_probabilities: bool


@runtime_checkable
class InspectablePlayer(Player, Protocol):
    """A player that can show its reasons."""

    @property
    def encoding(self) -> Encoding: ...

    def inspect(self, view: View) -> PolicyOutput:
        """Draws nothing from the view's streams, so looking never changes a game."""

    def forward(self, observation: Array) -> tuple[Array, Array]:
        """The network's own score for each output, and the state's value, for any observations."""


@dataclass(frozen=True)
class Script:
    settings: Settings
    name: str

    @functools.cached_property
    def _choose(self) -> Callable[..., Array]:
        return self.settings.engine.script(self.settings, self.name)

    def act(self, view: View) -> Array:
        return self._choose(*view)

    def __reduce__(self) -> tuple[type["Script"], tuple[Settings, str]]:
        """A copy looks the kernel up again."""
        return Script, (self.settings, self.name)


@runtime_checkable
class ExternalPlayer(Player, Protocol):
    """A player that is someone else's code: it may be slow, may fail, and may remember its game.

    It keeps a memory for each game and seat of one batch, so it must not be asked about two batches by turns.
    """

    complaint: str  # why it missed its last turn, if it did
    missed_turns: int  # since it was loaded

    def close(self) -> None:
        """Ends its processes."""


def missed_turns(player: Player) -> int:
    return player.missed_turns if isinstance(player, ExternalPlayer) else 0


class Registry(Protocol):
    """Finds players by name. The one with bots and runs in it lives in `ai`."""

    def names(self, settings: Settings) -> list[str]:
        """Everyone, apart from people, who can play under these settings."""

    def shipped(self, settings: Settings) -> list[str]:
        """Those of them that come with the program."""

    def title(self, name: str, settings: Settings) -> str:
        """What to call the player that a typed name or path means."""

    def rivals(self, name: str, settings: Settings, count: int) -> list[str]:
        """Who sits down when `count` seats ask for this player: a level's characters, or else the name repeated."""

    def about(self, name: str, settings: Settings) -> str:
        """A few words: a character's style, and a trained bot's aids. Empty if there is nothing to say."""

    def load(self, name: str, settings: Settings) -> Player: ...
