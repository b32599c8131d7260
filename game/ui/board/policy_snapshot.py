"""What one player sees and wants at one moment, worked out for the panels."""

import functools
from dataclasses import dataclass
from typing import Any

import numpy as np

from game.core.encoding import Channel, Encoding
from game.core.kernel import Array
from game.core.players import InspectablePlayer, Player, PolicyOutput
from game.core.settings import Settings
from game.options.formatting import signed
from game.session.match import Match
from game.ui.toolkit.focus import DIRECTIONS

ARROWS = {"up": "↑", "down": "↓", "left": "←", "right": "→"}
Tile = tuple[int, int]  # x and y


@dataclass(frozen=True, eq=False)
class PolicySnapshot:
    """One seat at one moment. A player that is not a network has no `output`."""

    settings: Settings
    encoding: Encoding
    state: Any
    seat: int
    inputs: Array
    action_map: Array  # the game's action for each of the encoding's outputs
    heading: Tile | None  # the step that takes it straight on, in a game where players keep moving
    output: PolicyOutput | None
    inspectable: InspectablePlayer | None

    @functools.cached_property
    def parts(self) -> list[Array]:
        """The inputs, by channel."""
        return self.encoding.split(self.inputs)

    @functools.cached_property
    def tiles(self) -> tuple[Array, Array]:
        """The board's x and y under each cell of the maps."""
        return self.encoding.tiles(self.state, self.seat)

    @property
    def position(self) -> Tile:
        return int(np.ravel(self.state["x"])[self.seat]), int(np.ravel(self.state["y"])[self.seat])

    @property
    def is_turned(self) -> bool:
        """Whether its outputs are turns from its heading, and not the game's own directions."""
        return self.heading is not None and self.encoding.outputs < len(self.settings.actions)

    def cell_of(self, tile: Tile) -> tuple[int, int] | None:
        """The row and column at which the maps show a tile."""
        x, y = self.tiles
        found = np.argwhere((x == tile[0]) & (y == tile[1]))
        return (int(found[0, 0]), int(found[0, 1])) if len(found) else None

    def cell_ahead(self) -> tuple[int, int] | None:
        if self.heading is None:
            return None
        x, y = self.position
        return self.cell_of((x + self.heading[0], y + self.heading[1]))

    def actions(self) -> list[int]:
        """Those that it has, in the order that every panel lists them."""
        return self.action_map.tolist() if self.is_turned else list(range(len(self.settings.actions)))

    def action_name(self, action: int) -> str:
        """A turn is named as the network has it, with an arrow for where that leads on the board."""
        name = self.settings.actions[action]
        if self.heading is None or not self.is_turned:
            return name
        ahead_x, ahead_y = self.heading
        turns = {
            (ahead_x, ahead_y): "ahead",
            (ahead_y, -ahead_x): "left",
            (-ahead_y, ahead_x): "right",
            (-ahead_x, -ahead_y): "back",
        }
        return f"{turns[DIRECTIONS[name]]} {ARROWS[name]}"

    def row_names(self, channel: Channel) -> tuple[str, ...]:
        """A table with a row for each output is labelled as the action bars are, however the view is mirrored."""
        is_by_output = len(channel.rows) == self.encoding.outputs and {"left", "right"} <= set(channel.rows)
        if is_by_output:
            return tuple(self.action_name(action) for action in self.action_map)
        return channel.rows or ("",)

    def values_at(self, tile: Tile) -> str:
        cell = self.cell_of(tile)
        if cell is None:
            return f"{tile} is outside what it sees"
        values = []
        for channel, part in zip(self.encoding.channels, self.parts, strict=True):
            if channel.levels:
                level = channel.levels[round(part[cell] * (len(channel.levels) - 1))]
                values.append(f"{part[cell]:.2f}, {level}")
            elif not channel.columns and part[cell]:
                values.append(f"{channel.name} {signed(f'{part[cell]:.2g}')}")
        return f"{tile}  " + (" · ".join(values) or "0 in every map")


def policy_snapshot(match: Match, player: int, policy: Player | None, encoding_name: str = "paper") -> PolicySnapshot:
    """A player that is not a network is shown in the encoding that is named."""
    settings = match.settings
    view = match.view(player)
    board, seat = match.place(player)
    inspectable = policy if isinstance(policy, InspectablePlayer) else None
    encoding = inspectable.encoding if inspectable else settings.encoding(encoding_name)
    output = inspectable.inspect(view) if inspectable else None
    observation = output.observation if output else encoding.observe(view)
    heading = DIRECTIONS[settings.actions[match.default_action(player)]] if settings.steers else None
    return PolicySnapshot(
        settings=settings,
        encoding=encoding,
        state=match.batch.states[board].copy(),
        seat=seat,
        inputs=observation.inputs[0],
        action_map=observation.action_map[0],
        heading=heading,
        output=output,
        inspectable=inspectable,
    )
