"""Runs the command line, in this process or another."""

import contextlib
import io
import json
import os
import subprocess
import sys
import time

import main
from game.storage.folders import ROOT

TINY_QLEARNING = "bomberman --learner qlearning --generations 3 --training-games 50 --test-games 10"
TINY_PPO = "--steps 2048 --side-by-side 16 --batch 256 --hidden 32 --tests 4 --test-games 3"


def run(line, *words):
    """The exit code, standard output and standard error."""
    out = io.StringIO()
    err = io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        code = main.main([*line.split(), *map(str, words)])
    return code, out.getvalue(), err.getvalue()


def report(line, *words):
    code, out, err = run(line, *words, "--json")
    assert code == 0, err
    return json.loads(out)


def refusal(line, *words):
    code, out, err = run(line, *words)
    assert (code, out) == (1, "")
    assert err.count("\n") == 1, err
    return err


def spawn(line, *words, **settings):
    command = [sys.executable, str(ROOT / "main.py"), *line.split(), *map(str, words)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, encoding="utf-8", **settings)


def script(code, *arguments, **settings):
    """Python in another process, which can import what the tests can."""
    paths = os.pathsep.join([str(ROOT), str(ROOT / "tests/support")])
    command = [sys.executable, "-c", code, *map(str, arguments)]
    return subprocess.Popen(
        command, stdout=subprocess.PIPE, text=True, env=os.environ | {"PYTHONPATH": paths}, **settings
    )


def kills(usual):
    """How often a test kills its program."""
    return int(os.environ.get("KILLS", usual))


def eventually(condition, seconds=60):
    end = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < end, "it never happened"
        time.sleep(0.01)
    return found
