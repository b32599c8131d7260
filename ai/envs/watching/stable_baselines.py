"""`Watched` for Stable-Baselines3, whose vector environments are not Gymnasium's."""

from typing import Any

from stable_baselines3.common.vec_env import VecEnv, VecEnvWrapper

from ai.envs.watching.watcher import Watcher


def is_ours(env: object) -> bool:
    return isinstance(env, VecEnv) and env.has_attr("start_recording")


class WatchedVecEnv(VecEnvWrapper):
    def __init__(self, venv: VecEnv, name: str, steps: int | None) -> None:
        super().__init__(venv)
        self.watcher = Watcher(name, steps, venv.env_method)

    def reset(self) -> Any:
        return self.venv.reset()

    def step_wait(self) -> Any:
        result = self.venv.step_wait()
        self.watcher.after_step()
        return result

    def close(self) -> None:
        self.watcher.close()
        super().close()
