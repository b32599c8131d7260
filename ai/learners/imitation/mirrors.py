"""Mirror images of the `board` encoding. The rules are the same in a mirror, so each image is one more example.

They follow from the channels' labels: an arrow, or a word such as left or x, says which way a value points.
"""

import itertools
from typing import NamedTuple

import numpy as np

from game.core.encoding import Channel, Encoding
from game.core.kernel import Array
from game.core.settings import Settings


class Flip(NamedTuple):
    axis: int  # of a map
    opposites: dict[str, str]  # words that trade places
    negated: tuple[str, ...]  # the last words of signed columns that change sign

    def label(self, name: str) -> str:
        """That of a channel's, a column's or an action's image."""
        swaps = self.opposites | {other: word for word, other in self.opposites.items()}
        return " ".join(swaps.get(word, word) for word in name.split())


LEFT_RIGHT = Flip(1, {"left": "right", "←": "→", "↖": "↗", "↙": "↘"}, ("x", "→"))
UP_DOWN = Flip(0, {"up": "down", "↑": "↓", "↖": "↙", "↗": "↘"}, ("y", "↑"))


class Mirror(NamedTuple):
    sources: Array  # for each input of the image, the input that it comes from
    signs: Array
    outputs: Array  # for each output, the one that it becomes

    def image(self, inputs: Array) -> Array:
        return inputs[:, self.sources] * self.signs

    def then(self, other: "Mirror") -> "Mirror":
        return Mirror(self.sources[other.sources], self.signs[other.sources] * other.signs, other.outputs[self.outputs])


def _flip_table(channel: Channel, flip: Flip, cells: Array, signs: Array) -> Array:
    """Returns the cells in their new order, and sets the signs."""
    order = list(range(len(channel.columns)))
    for column, name in enumerate(channel.columns):
        if channel.signed and name.split()[-1] in flip.negated:
            signs[:, column] = -1
        elif not channel.signed:
            order[column] = channel.columns.index(flip.label(name))
    return cells[:, order]


def _mirror(settings: Settings, encoding: Encoding, flip: Flip) -> Mirror:
    names = [channel.name for channel in encoding.channels]
    cells = dict(zip(names, encoding.split(np.arange(encoding.size)), strict=True))
    signs = np.ones(encoding.size, np.float32)
    sources = []
    for channel, its_signs in zip(encoding.channels, encoding.split(signs), strict=True):
        if channel.columns:
            sources.append(_flip_table(channel, flip, cells[channel.name], its_signs))
        else:
            sources.append(np.flip(cells[flip.label(channel.name)], flip.axis))
    if settings.steers:  # its outputs are left, ahead and right
        outputs = list(reversed(range(encoding.outputs)))
    else:
        outputs = [settings.actions.index(flip.label(action)) for action in settings.actions]
    return Mirror(np.concatenate([part.ravel() for part in sources]), signs, np.array(outputs))


def identity(encoding: Encoding) -> Mirror:
    return Mirror(np.arange(encoding.size), np.ones(encoding.size, np.float32), np.arange(encoding.outputs))


def mirrors(settings: Settings, encoding: Encoding) -> list[Mirror]:
    """The first changes nothing. A player who steers always faces up, so has no image that is upside down."""
    flips = [LEFT_RIGHT] if settings.steers else [LEFT_RIGHT, UP_DOWN]
    single = [_mirror(settings, encoding, flip) for flip in flips]
    double = [first.then(second) for first, second in itertools.combinations(single, 2)]
    return [identity(encoding), *single, *double]
