"""Interrupts runs, and compares what they leave behind."""

import csv

from ai.agents.bot import load_bot
from ai.training import launcher


class Crash(BaseException):
    pass


def train_until(run, updates, crash=False):
    """Stops, or crashes, after that many updates of the status."""
    statuses = []

    def on_status(status):
        statuses.append(status)
        if len(statuses) == updates:
            if crash:
                raise Crash
            run.ask("stop")

    return launcher.train(run, on_status)


def outcome(run):
    """All that must not depend on how the run was interrupted."""
    with run.metrics.open() as file:
        rows = [{name: cell for name, cell in row.items() if name != "seconds"} for row in csv.DictReader(file)]
    weights = {name: array.tobytes() for name, array in load_bot(run.newest).weights.items()}
    return rows, weights, [path.name for path in run.history()], run.status().curve


def files_of(run):
    files = [path for path in run.folder.rglob("*") if path.is_file() and path.name != "lock"]
    return {path: path.read_bytes() for path in files}
