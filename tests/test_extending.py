"""The architecture page's recipes, followed to the letter."""

import dataclasses
import importlib
import re

from ai.learners.registry import LEARNERS
from game.bomberman import rule_sets
from game.bomberman.settings import Bomberman
from game.storage.folders import ROOT

from commands import report

RECIPES = re.findall(r"```python\n(.*?)```", (ROOT / "docs/architecture.md").read_text("utf-8"), re.DOTALL)


def test_a_learner_is_one_file_and_one_line(tmp_path, monkeypatch):
    (tmp_path / "hill_climbing.py").write_text(RECIPES[0], "utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setitem(LEARNERS, "hill-climbing", importlib.import_module("hill_climbing").HillClimbing)
    report("train snake --learner hill-climbing --games 200 --noise 0.2 --name hill")
    before = report("eval snake --player hill --games 200")["score"]
    assert report("resume hill --games 8000")["games"] == 8000
    after = report("eval snake --player hill --games 200")
    assert (after["score"] > before + 0.5, after["aids"]) == (True, [])


def test_a_rule_set_is_one_row_and_one_line(monkeypatch):
    names = vars(rule_sets) | {"dataclasses": dataclasses}
    exec(RECIPES[1].splitlines()[0], names)
    monkeypatch.setitem(rule_sets.RULE_SETS, "quick", [names["QUICK_1"]])
    rules = Bomberman.options()["rules"]
    monkeypatch.setitem(Bomberman.options(), "rules", dataclasses.replace(rules, choices=tuple(rule_sets.RULE_SETS)))
    line = "eval bomberman --player random --opponent wait --games 50 --rules-version 1 --rules"
    assert report(line, "quick")["turns"] < report(line, "arcade")["turns"] - 3
