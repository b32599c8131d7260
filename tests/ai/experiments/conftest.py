import contextlib
from concurrent.futures import ThreadPoolExecutor

import pytest

from ai.experiments.sweeps import running
from ai.experiments.tournament import holding


@pytest.fixture
def in_process(monkeypatch):
    """A thread in place of worker processes, which are slow to start, and few games to measure each run."""

    @contextlib.contextmanager
    def one_thread(*_):
        with ThreadPoolExecutor(1) as executor:
            yield executor, 1

    monkeypatch.setattr("ai.experiments.sweeps.trial.FINAL_GAMES", 10)
    monkeypatch.setattr(running, "workers", one_thread)
    monkeypatch.setattr(holding, "workers", one_thread)
