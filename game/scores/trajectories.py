"""People's games as data: what they could see, what they did, and what came of it."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from game.core.encoding import Encoding
from game.core.kernel import Array
from game.core.view import PLAYING
from game.options.errors import pick
from game.scores.store import Person, SavedGame, Scores
from game.session.match import Match
from game.session.replay import Replay

NO_OUTPUT = -1  # for an action that the encoding lacks, such as a snake's reversing


class Trajectory(NamedTuple):
    """One player's game, with a row for each turn that they played."""

    observations: Array  # before each turn, and then one more from after the last
    actions: Array  # as the encoding's outputs, which is how an environment takes them
    game_actions: Array  # as places in `Settings.actions`
    rewards: Array
    terminated: Array
    truncated: Array  # by a time limit, or by leaving


def _own_turns(match: Match, replay: Replay, player: int) -> Iterator[int]:
    """Plays until the player's own game ends, which may be before the others' do. Yields the turns played so far."""
    endings = match.batch.endings
    place = match.place(player)
    for turns, actions in enumerate(replay.actions, 1):
        if endings[place] != PLAYING:
            return
        match.play(actions)
        yield turns


def turns_played(replay: Replay, player: int) -> int:
    return max(_own_turns(Match(replay.setup), replay, player), default=0)


def trajectory(replay: Replay, player: int, encoding: Encoding, reward: Mapping[str, float]) -> Trajectory:
    """`reward` has the weights that differ from the rule set's own."""
    match = Match(replay.setup)
    batch = match.batch
    batch.set_reward(reward)
    place = match.place(player)
    view = match.view(player)
    inputs, action_masks, action_maps = encoding.blank(len(replay.actions) + 1)

    def observe(turn: int) -> None:
        row = slice(turn, turn + 1)
        encoding.fill(view.states, view.games, view.seats, inputs[row], action_masks[row], action_maps[row])

    observe(0)
    rewards = []
    for turn in _own_turns(match, replay, player):
        rewards.append(batch.rewards[place])
        observe(turn)
    turns = len(rewards)
    game_actions = replay.actions[:turns, player]
    chosen = action_maps[:turns] == game_actions[:, None]
    is_last = np.arange(turns) == turns - 1
    has_ended = batch.endings[place] not in (PLAYING, batch.engine.truncation)
    return Trajectory(
        observations=inputs[: turns + 1],
        actions=np.where(chosen.any(axis=1), chosen.argmax(axis=1), NO_OUTPUT),
        game_actions=game_actions,
        rewards=np.array(rewards, np.float64),
        terminated=is_last & has_ended,
        truncated=is_last & (not has_ended),
    )


def people_called(scores: Scores, names: Sequence[str]) -> list[Person]:
    """By the labels that the tables show. With no names, everyone."""
    people = {person.label: person for person in scores.people()}
    return [people[pick(name, people, "person called")] for name in names] or list(people.values())


def own_games(scores: Scores, names: Sequence[str] = ()) -> list[SavedGame]:
    """Oldest first. A takeover is left out, since someone else made its first moves."""
    ids = {person.id for person in people_called(scores, names)}
    return [game for game in scores.finished() if game.person.id in ids and game.kind != "takeover"]
