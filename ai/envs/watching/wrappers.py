"""`Watched`, and the wrappers that it puts round Gymnasium's environments."""

import sys
from typing import Any

import gymnasium
from gymnasium.vector import VectorEnv, VectorWrapper

from ai.envs.watching.watcher import CallEach, Watcher
from game.options.errors import UserError

NOT_OURS = "Watched takes a FuseFang environment of Gymnasium's: a single one, or a vector of them."


def _direct(env: Any) -> CallEach:
    if not hasattr(env, "start_recording"):
        raise UserError(NOT_OURS)
    return lambda method, *arguments: [getattr(env, method)(*arguments)]


def _through_copies(vector: Any) -> CallEach:
    if not all(vector.call("has_wrapper_attr", "start_recording")):
        raise UserError(NOT_OURS)
    return vector.call


class WatchedEnv(gymnasium.Wrapper[Any, Any, Any, Any]):
    def __init__(self, env: gymnasium.Env[Any, Any], name: str, steps: int | None) -> None:
        super().__init__(env)
        self.watcher = Watcher(name, steps, _direct(env.unwrapped))

    def step(self, action: Any) -> Any:
        result = self.env.step(action)
        self.watcher.after_step()
        return result

    def close(self) -> None:
        self.watcher.close()
        super().close()


class WatchedVector(VectorWrapper):
    def __init__(self, env: VectorEnv[Any, Any, Any], name: str, steps: int | None) -> None:
        super().__init__(env)
        inner: Any = env.unwrapped
        holds_copies = hasattr(inner, "call")  # as the sync and async ones do
        self.watcher = Watcher(name, steps, _through_copies(inner) if holds_copies else _direct(inner))

    def step(self, actions: Any) -> Any:
        result = self.env.step(actions)
        self.watcher.after_step()
        return result

    def action_masks(self) -> Any:
        """Vector wrappers pass no attribute on by themselves."""
        inner: Any = self.env
        return inner.action_masks()

    def close(self, **settings: Any) -> None:
        self.watcher.close()
        super().close(**settings)


def Watched(env: Any, name: str, steps: int | None = None) -> Any:
    """The same environment, whose episodes now make a run that the viewer can watch and compare.

    `env` is a single environment, a Gymnasium vector or a Stable-Baselines3 one. Those that a process wraps under one
    name make one run. `steps` is how many the learner will take in all, for the progress bar.
    """
    if isinstance(env, gymnasium.Env):
        return WatchedEnv(env, name, steps)
    if isinstance(env, VectorEnv):
        return WatchedVector(env, name, steps)
    if "stable_baselines3" in sys.modules:  # which need not be installed
        from ai.envs.watching.stable_baselines import WatchedVecEnv, is_ours

        if is_ours(env):
            return WatchedVecEnv(env, name, steps)
    raise UserError(NOT_OURS)
