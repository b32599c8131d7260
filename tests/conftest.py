import os
import shutil

for library in ("OMP", "OPENBLAS", "MKL"):
    os.environ[f"{library}_NUM_THREADS"] = "1"
os.environ.update(SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="dummy", PYGAME_HIDE_SUPPORT_PROMPT="1")

import hypothesis
import pytest

hypothesis.settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=40,
    database=None,
    suppress_health_check=list(hypothesis.HealthCheck),
)
hypothesis.settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def saves(tmp_path, monkeypatch):
    monkeypatch.setenv("FUSEFANG_SAVES", str(tmp_path / "saves"))
    yield tmp_path / "saves"
    from ai.training.run_folder import all_runs

    for run in all_runs():
        if run.is_locked():
            run.ask("stop")


@pytest.fixture(scope="session")
def furnished_template(tmp_path_factory):
    from fixtures import furnish

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FUSEFANG_SAVES", str(folder := tmp_path_factory.mktemp("furnished_template")))
        furnish()
    return folder


@pytest.fixture
def furnished(furnished_template, saves):
    shutil.copytree(furnished_template, saves)
    for age, name in enumerate(("snake", "thesis")):  # the list of runs goes by these times
        os.utime(saves / "runs" / name, (0, 1000 - age))
    return saves


@pytest.fixture
def person(saves):
    from driver import Person

    someone = Person()
    yield someone
    someone.window.close()
