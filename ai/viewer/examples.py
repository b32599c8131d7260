"""The finished runs that come with the program. They are only ever read."""

from ai.training.run_folder import Run
from game.storage.folders import ASSETS

FOLDER = ASSETS / "runs"


def example_runs() -> list[Run]:
    return [Run(config.parent) for config in sorted(FOLDER.glob("*/config.json"))]


def is_example(run: Run) -> bool:
    return run.folder.parent == FOLDER
