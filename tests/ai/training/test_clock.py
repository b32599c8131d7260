from types import SimpleNamespace

import pytest

from ai.training import clock


def test_waiting_and_long_work_count_as_training_and_suspension_does_not(monkeypatch):
    now = SimpleNamespace(wall=0.0, cpu=0.0)
    monkeypatch.setattr(clock, "time", SimpleNamespace(monotonic=lambda: now.wall, process_time=lambda: now.cpu))
    awake = clock.AwakeClock()
    now.wall += 0.2  # waiting for a GPU
    assert awake.now() == pytest.approx(0.2)
    now.wall += 5  # in a kernel, which lets no tick in
    now.cpu += 5
    assert awake.now() == pytest.approx(5.2)
    now.wall += 3600  # suspended
    now.cpu += 0.1
    assert awake.now() == pytest.approx(5.3)
