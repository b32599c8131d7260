import os

import pytest

from ai.cli.contests import describe_tournament
from ai.cli.evaluation import describe_evaluation
from ai.cli.output import table

from commands import report, run, spawn


def test_a_table_shows_peoples_text_as_it_is_and_lines_up_wide_letters(monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    rows = [("[red]a[/]", ":smile:"), ("", "two\nlines"), ("山田", 3)]
    assert table(("WHO", "WHAT"), rows).splitlines() == [
        "WHO        WHAT",
        "[red]a[/]  :smile:",
        "           two lines",
        "山田       3",
    ]


def test_a_table_is_never_wrapped_or_cut(monkeypatch):
    monkeypatch.setenv("COLUMNS", "20")
    long = "word " * 100 + "end"
    assert table(("A", "B"), [(long, "last")]).splitlines()[1:] == [f"{long}  last"]


@pytest.mark.parametrize(("line", "text"), [("train --help", "γ"), ("resume Ω", "Ω")])
def test_a_pipe_with_a_windows_code_page_gets_utf_8(line, text):
    process = spawn(line, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert text in "".join(process.communicate())


def test_eval_names_a_trained_bots_aids_and_gives_a_script_none():
    assert "Aids: " in run("eval snake --size 6x5 --games 2 --player easy")[1]
    assert "Aids" not in run("eval snake --size 6x5 --games 2 --player random")[1]
    assert report("eval snake --size 6x5 --games 2 --player random")["aids"] == []


def test_aids_and_missed_turns_are_printed():
    result = {"games": 2, "score": 1.0, "score_ci": [0, 2], "endings": {}, "aids": [], "missed_turns": 0}
    assert describe_evaluation(result, trained=True).endswith("Aids: none")
    text = describe_evaluation(result | {"aids": ["look-ahead", "mask"], "missed_turns": 3})
    assert text.endswith("Aids: look-ahead, mask\nMissed turns: 3")
    row = {"name": "slow", "score": 1.0, "score_ci": [0, 2], "missed_turns": 7}
    header, line, _ = describe_tournament({"table": [row], "games": 2, "replays": "here"}).splitlines()
    assert header.endswith("MISSED TURNS")
    assert line.endswith(" 7")


def test_a_tournament_says_who_held_the_spare_seats():
    filler = {"name": "scripted", "seats": 8, "win_rate": 0.125}
    text = describe_tournament({"table": [{"name": "a"}], "games": 4, "replays": "here", "filler": filler})
    assert "spare seats held scripted, which won 12.5% of the games" in text
