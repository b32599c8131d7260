"""A Snake bot trained with Stable-Baselines3. Run this file to train it, then name the same file as a player.

python examples/sb3_snake.py 100000
fusefang play snake --size 6x5 --maze paper --players human examples/sb3_snake.py
"""

import sys
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_model, save_model
from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env

import ai.envs  # noqa: F401  (registers the environments)

GAME = "snake"
ENCODING = "rich"  # the same size on every board, so the bot can race on any
WEIGHTS = Path(__file__).with_suffix(".safetensors")  # not PPO.save, whose files are pickles


def new_model() -> PPO:
    environments = make_vec_env("FuseFang/Snake-v0", n_envs=8, seed=0, env_kwargs={"size": "6x5", "encoding": ENCODING})
    return PPO("MlpPolicy", environments, n_steps=128, batch_size=256, learning_rate=0.002, seed=0, device="cpu")


def act(observation: np.ndarray) -> int:
    action, _ = model.predict(observation, deterministic=True)
    return int(action)


torch.set_num_threads(1)  # more gain nothing on so small a network, and crawl on a busy machine
model = new_model()
if __name__ == "__main__":
    model.learn(total_timesteps=int(sys.argv[1]))
    save_model(model.policy, str(WEIGHTS))
    print(f"Saved {WEIGHTS}")
else:
    load_model(model.policy, WEIGHTS)
