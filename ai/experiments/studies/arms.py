"""The settings that the studies train with.

They are written out in full, in the form of the first release's `config.json`, and read as any old run is. So neither
a new option nor a changed default alters what a study trains, or what its runs are called.
"""

from ai.experiments.sweeps.design import Arm, Stored
from ai.learners.dqn.config import DQN
from ai.learners.ppo.config import PPO
from ai.learners.qlearning.config import QLearning

CONTROL = "max-boltzmann-0.05"  # with ε held at the floor, where error-boltzmann's mostly sits
THESIS_GAME = {"game": "bomberman", "rules": "thesis", "seats": 4}
QLEARNING_CONFIG: Stored = {
    "generations": 100, "training_games": 10_000, "test_games": 100, "hidden": 100, "initial_weights": 0.5,
    "learning_rate": 0.0001, "discount": 0.95, "epsilon": 0.3, "min_epsilon": 0.05, "td_epsilon": 0.2,
    "temperature": 200.0, "final_temperature": 1.0, "printed_ratio": False,
}  # fmt: skip
DQN_CONFIG: Stored = {
    "games": 400_000, "discount": 0.95, "epsilon": 1.0, "epsilon_decay": 0.9995, "min_epsilon": 0.05,
    "epsilon_boost": 0.15, "start_size": "6x5", "expand_at": 0.75, "batch": 32, "base_batches": 2,
    "memory_games": 5000, "test_every": 500, "test_games": 100, "depth": 30, "second_depth": 60, "dense": 128,
    "dropout": 0.1, "side_by_side": 25, "device": "cpu",
}  # fmt: skip
PPO_CONFIG: Stored = {
    "steps": 5_000_000, "opponent": ["scripted"], "also": [], "start_from": "", "mask": True, "hidden": 128,
    "layers": 2, "learning_rate": 0.004, "discount": 0.99, "smoothing": 0.95, "clip": 0.2, "entropy": 0.02,
    "step_reward": -0.01, "side_by_side": 256, "rollout": 32, "epochs": 2, "batch": 1024, "pool": 6,
    "expand_at": 0.75, "tests": 50, "test_games": 20, "device": "cpu",
}  # fmt: skip


def snake_board(size: str) -> Stored:
    return {"game": "snake", "size": size, "maze": "paper"}


def qlearning_arm(exploration: str, **changes: float) -> Arm:
    config: Stored = QLEARNING_CONFIG | {"exploration": exploration} | changes
    return Arm(THESIS_GAME, QLearning, config, axis="games", test_every=config["training_games"], first_test=None)


def dqn_arm(size: str, curriculum: str, learning_rate: float, step_reward: float) -> Arm:
    config: Stored = DQN_CONFIG | {"curriculum": curriculum, "learning_rate": learning_rate, "step_reward": step_reward}
    return Arm(snake_board(size), DQN, config, axis="games", test_every=config["test_every"], first_test=None)


def ppo_arm(size: str, curriculum: str) -> Arm:
    config: Stored = PPO_CONFIG | {"curriculum": curriculum}
    first_update = config["side_by_side"] * config["rollout"]
    return Arm(snake_board(size), PPO, config, axis="total_steps", test_every=None, first_test=first_update)
