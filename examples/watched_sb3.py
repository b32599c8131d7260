"""Trains Stable-Baselines3's PPO on Snake, as a run that `fusefang watch sb3-snake` shows live.

python examples/watched_sb3.py 300000
"""

import sys

import torch
from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env

import ai.envs

steps = int(sys.argv[1])
torch.set_num_threads(1)  # more gain nothing on so small a network, and the window needs a core
copies = make_vec_env("FuseFang/Snake-v0", n_envs=8, seed=0, env_kwargs={"size": "6x5", "encoding": "board"})
environments = ai.envs.Watched(copies, "sb3-snake", steps)
PPO("MlpPolicy", environments, n_steps=128, batch_size=256, learning_rate=0.002, seed=0, device="cpu").learn(steps)
