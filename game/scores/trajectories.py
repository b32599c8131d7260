"""People's games as data: what they could see, what they did, and what came of it."""

from collections.abc import Mapping, Sequence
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


def turns_played(replay: Replay, player: int) -> int:
    """Until the player's own game ended, which may be before the others' did."""
    match = Match(replay.setup)
    for actions in replay.actions:
        if not match.playing(player):
            break
        match.play(actions)
    return match.turn


def trajectory(replay: Replay, player: int, encoding: Encoding, reward: Mapping[str, float]) -> Trajectory:
    """`reward` has the weights that differ from the rule set's own."""
    match = Match(replay.setup)
    match.batch.set_reward(reward)
    place = match.place(player)
    seen = [encoding.observe(match.view(player))]
    rewards = []
    turns = turns_played(replay, player)
    for actions in replay.actions[:turns]:
        match.play(actions)
        rewards.append(match.batch.rewards[place])
        seen.append(encoding.observe(match.view(player)))
    game_actions = replay.actions[:turns, player]
    chosen = np.concatenate([each.action_map for each in seen])[:turns] == game_actions[:, None]
    is_last = np.arange(turns) == turns - 1
    has_ended = match.batch.endings[place] not in (PLAYING, match.batch.engine.truncation)
    return Trajectory(
        observations=np.concatenate([each.inputs for each in seen]),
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
