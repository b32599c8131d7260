"""The learners that there are."""

from ai.learners.config import Config
from ai.learners.dqn.config import DQN
from ai.learners.imitation.config import Imitation
from ai.learners.ppo.config import PPO
from ai.learners.qlearning.config import QLearning
from game.core.settings import Settings
from game.options.errors import UserError

LEARNERS: dict[str, type[Config]] = {kind.learner: kind for kind in (PPO, QLearning, DQN, Imitation)}
DEFAULT_LEARNER = PPO.learner


def learners_for(settings: Settings) -> list[str]:
    suited = []
    for name, kind in LEARNERS.items():
        try:
            kind.for_game(settings).check(settings)
        except UserError:
            continue
        suited.append(name)
    return suited
