"""The equations of proximal policy optimisation (Schulman and others, 2017)."""

from typing import NamedTuple

import numpy as np
import torch

from game.core.kernel import Array

VALUE_COEF = 0.5


class Experience(NamedTuple):
    """A row for each step of each game, apart from its inputs."""

    logit_mask: torch.Tensor  # 0, or hugely negative for an action that the mask ruled out
    actions: torch.Tensor
    probs: torch.Tensor  # of those actions, under the policy that took them
    advantages: torch.Tensor
    returns: torch.Tensor


def generalised_advantages(rewards: Array, values: Array, dones: Array, gamma: float, gae_lambda: float) -> Array:
    """By step and game. `values` has one more row, for the states after the last step."""
    advantages = np.empty_like(rewards)
    advantage = np.float32(0)
    for step in reversed(range(len(rewards))):
        discount = gamma * ~dones[step]
        td_error = rewards[step] + discount * values[step + 1] - values[step]
        advantage = advantages[step] = td_error + discount * gae_lambda * advantage
    return advantages


def ppo_loss(
    logits: torch.Tensor, values: torch.Tensor, old: Experience, clip: float, entropy_coef: float
) -> tuple[torch.Tensor, torch.Tensor]:
    """The loss, and the policy's entropy."""
    log_probs = (logits + old.logit_mask).T.log_softmax(0)  # by action and row: the long axis vectorises
    probs = log_probs.exp()
    ratio = probs.gather(0, old.actions[None])[0] / old.probs
    surrogate = torch.min(ratio * old.advantages, ratio.clamp(1 - clip, 1 + clip) * old.advantages).mean()
    entropy = -(probs * log_probs).sum() / len(logits)
    value_loss = torch.nn.functional.mse_loss(values, old.returns)
    return VALUE_COEF * value_loss - surrogate - entropy_coef * entropy, entropy
