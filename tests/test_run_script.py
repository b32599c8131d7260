"""`run` on computers that are stood in for. Nothing is installed."""

import ast
import importlib.machinery
import importlib.util
import shutil
import tomllib
from pathlib import Path
from types import SimpleNamespace

import pytest

from game.storage.folders import ROOT

LINUX = {"system": "Linux", "machine": "x86_64", "getconf": "glibc 2.36"}
MAC = {"system": "Darwin", "machine": "arm64", "sysctl": "1", "sw_vers": "14.0"}
WINDOWS = {"system": "Windows", "machine": "AMD64", "build": "win-amd64"}


def load_script(folder, system, machine, python=(3, 12), build="", runtime=True, **programs):
    """The script, copied into `folder`. It notes commands in `ran`. `programs` has what each installed one prints."""
    for name in ("run", "pyproject.toml", "requirements.txt", "requirements-dev.txt"):
        shutil.copy(ROOT / name, folder)
    loader = importlib.machinery.SourceFileLoader("run", str(folder / "run"))
    script = importlib.util.module_from_spec(importlib.util.spec_from_file_location("run", loader.path, loader=loader))
    loader.exec_module(script)

    def call(command, **options):
        script.ran.append(command)
        if "venv" in command:
            Path(script.VENV_PYTHON).parent.mkdir(parents=True, exist_ok=True)
            Path(script.VENV_PYTHON).touch()
            Path(script.VENV_PIP).touch()
        return 0

    def leave(message):
        raise SystemExit(message)

    script.ran = []
    script.WINDOWS = system == "Windows"
    script.platform = SimpleNamespace(
        system=lambda: system, machine=lambda: machine, python_implementation=lambda: "CPython"
    )
    script.sys = SimpleNamespace(version_info=python, executable="this python", exit=leave, stderr=script.sys.stderr)
    script.sysconfig = SimpleNamespace(get_platform=lambda: build, get_config_var=lambda name: None)
    script.subprocess = SimpleNamespace(call=call)
    script.output_of = lambda command: programs.get(Path(command[0]).name)
    script.has_library = lambda name: runtime
    script.hand_over = script.ran.append
    return script


@pytest.mark.parametrize("computer", [LINUX, LINUX | {"machine": "aarch64"}, MAC, WINDOWS])
def test_the_first_use_installs_and_later_ones_only_run(tmp_path, computer):
    script = load_script(tmp_path, **computer)
    script.main(["runs"])
    script.main(["--help"])
    venv, pip, first, second = script.ran
    assert venv[:3] == ["this python", "-m", "venv"]
    assert "requirements.txt" in pip
    assert (first[1:], second[1:]) == (["runs"], ["--help"])


@pytest.mark.parametrize(
    ("computer", "advice"),
    [
        (LINUX | {"python": (3, 10)}, "Install Python 3.14"),
        (WINDOWS | {"python": (3, 15)}, "Install Python 3.14"),
        (LINUX | {"getconf": "glibc 2.17"}, "glibc 2.28"),
        (LINUX | {"getconf": None}, "glibc 2.28"),
        (LINUX | {"machine": "armv7l"}, "64-bit"),
        (MAC | {"machine": "x86_64", "sysctl": None}, "a Mac with Apple silicon"),
        (MAC | {"machine": "x86_64"}, "This Python is built for Intel"),
        (MAC | {"sw_vers": "13.6.1"}, "macOS 14"),
        (WINDOWS | {"build": "win-arm64"}, "Windows installer"),
        (WINDOWS | {"build": "win32"}, "Windows installer"),
        (WINDOWS | {"runtime": False}, "vc_redist"),
    ],
)
def test_a_computer_without_wheels_is_told_what_it_needs_before_anything_is_made(tmp_path, computer, advice):
    script = load_script(tmp_path, **computer)
    with pytest.raises(SystemExit, match=advice):
        script.main([])
    assert script.ran == []


def test_a_python_that_will_not_do_finds_the_newest_that_will(tmp_path):
    script = load_script(tmp_path, **LINUX, python=(3, 15), **{"python3.11": "", "python3.13": ""})
    script.main([])
    assert script.ran[0][0] == "python3.13"


def test_new_pins_go_into_the_venv_that_is_there(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    script = load_script(tmp_path, **LINUX)
    script.main(["test"])
    script.ran.clear()
    script.is_supported = lambda python: True
    (tmp_path / "requirements.txt").write_text("numpy==3\n")
    script.main(["test", "-k", "snake"])
    assert [command[-1] for command in script.ran] == [".", "snake"]


def test_a_new_release_is_installed_again_so_that_it_knows_its_version(tmp_path):
    script = load_script(tmp_path, **LINUX)
    script.main([])
    script.ran.clear()
    script.is_supported = lambda python: True
    (tmp_path / "pyproject.toml").write_text('version = "99.0"\n')
    script.main(["--version"])
    assert [command[-1] for command in script.ran] == [".", "--version"]


def test_an_old_python_can_read_it_and_the_package_asks_for_the_same_pythons(tmp_path):
    tree = ast.parse((ROOT / "run").read_text(), feature_version=(3, 4))
    assert not any(isinstance(node, ast.JoinedStr) for node in ast.walk(tree))
    oldest, *_, newest = load_script(tmp_path, **LINUX).PYTHONS
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    assert project["requires-python"] == f">={oldest},<3.{int(newest.split('.')[1]) + 1}"
