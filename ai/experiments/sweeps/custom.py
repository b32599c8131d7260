"""A sweep that a user has set up. Its folder's `sweep.json` says what the arms are."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path

from ai.experiments.out_folder import ELSEWHERE
from ai.experiments.sweeps.design import Arm, Part, checksum
from ai.experiments.sweeps.folder import Sweep
from ai.experiments.sweeps.results import RUNS_FILE, Results
from ai.learners.registry import LEARNERS
from game.options.errors import UserError
from game.storage.formats import Format, reading_json
from game.storage.writing import write_json

FORMAT = Format("sweep")
ARMS_FILE = "sweep.json"
SIZE_LIMIT = 20_000_000  # each arm may hold a file's text
OPENING = "# A sweep\n\nDrawn by `fusefang sweep` from `runs.csv` and `curves.csv`."


def _stored(arms: Mapping[str, Arm]) -> dict[str, object]:
    return {
        label: {
            "settings": arm.settings,
            "learner": arm.learner.learner,
            "config": arm.config,
            "axis": arm.axis,
            "players": arm.players,
        }
        for label, arm in arms.items()
    }


def digest(arms: Mapping[str, Arm]) -> str:
    return checksum(json.dumps(_stored(arms), sort_keys=True))


def _load_arms(folder: Path) -> dict[str, Arm]:
    with reading_json(folder / ARMS_FILE, FORMAT, SIZE_LIMIT) as stored:
        arms = {
            label: Arm(arm["settings"], LEARNERS[arm["learner"]], arm["config"], arm["axis"], arm["players"])
            for label, arm in stored["arms"].items()
        }
        for arm in arms.values():
            arm.plan(seed=0)  # so that damage is found here, and named
            if arm.axis not in ("games", "total_steps"):
                raise ValueError("an arm's axis is unknown")
        return arms


def _with_earlier_arms(arms: Mapping[str, Arm], folder: Path) -> dict[str, Arm]:
    """A sweep may gain values. Earlier arms keep their stored form, so their runs keep their names in any release."""
    if not (folder / ARMS_FILE).exists():
        return dict(arms)
    earlier = _load_arms(folder)
    if not (folder / RUNS_FILE).exists():  # nothing came of it
        return dict(arms)
    for label, arm in earlier.items():
        if label not in arms:
            raise UserError(f"{folder} holds another sweep, with the arm '{label}'. {ELSEWHERE}")
        if arms[label].plan(seed=0) != arm.plan(seed=0):
            raise UserError(f"{folder} holds a sweep in which '{label}' had other settings. {ELSEWHERE}")
        if changed := [name for name, edition in arms[label].players.items() if arm.players.get(name) != edition]:
            raise UserError(f"{folder} holds a sweep from before '{changed[0]}' changed. {ELSEWHERE}")
    return {**arms, **earlier}


def _sections(results: Results, part: Part, folder: Path) -> Iterator[str]:
    from ai.experiments.sweeps.comparing import sections  # matplotlib is slow to load

    return sections(results, part, folder)


def custom_sweep(arms: Mapping[str, Arm], folder: Path) -> Sweep:
    all_arms = _with_earlier_arms(arms, folder)

    def record() -> None:
        stored = _stored(_with_earlier_arms(all_arms, folder))  # another sweep may have been here since
        write_json(folder / ARMS_FILE, FORMAT.stamp() | {"arms": stored})

    part = Part(name="sweep", title="Every arm", arms=all_arms, figures=("curves.png",))
    return Sweep("the sweep", OPENING, [part], _sections, record=record)
