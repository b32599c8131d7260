"""What release 0.1.0 saved opens whole, today and after the changes that later releases will make.

KILLS=20 makes a long run.
"""

import contextlib
import csv
import json
import random
import re
import shutil
import sqlite3
import time
from dataclasses import dataclass

import pytest

from game.catalog import GAMES, read_settings
from game.options.errors import UserError
from game.options.fields import option
from game.scores import baselines, database, exporting, merging
from game.scores.store import Scores
from game.session.conditions import Conditions, read_conditions
from game.session.replay import load_replay, unpack
from game.session.rerunning import rerun
from game.storage.folders import ROOT
from game.ui.input.preferences import load_preferences

from boards import played
from commands import kills, script
from fixtures import record

RELEASE = ROOT / "tests/data/release-0.1.0"
OLD_DATABASE = RELEASE / "saves/scores.db"
EXPECTED = json.loads((RELEASE / "expected.json").read_text(encoding="utf-8"))
GAME_COUNT = 32


def with_new_option(kind):
    @dataclass(frozen=True)
    class Later(kind):
        fog: bool = option(False, "An option from a later release.")

    return Later


def with_new_rules(kind):
    @dataclass(frozen=True)
    class Later(with_new_option(kind)):
        @property
        def rule_set_versions(self):
            return [*super().rule_set_versions, super().rule_set_versions[-1]]

        def setup(self):
            fields = super().setup()
            if "maze" in fields and self.rules_version == self.newest_rules_version:
                fields["maze"] = 0
            return fields

    return Later


@pytest.fixture
def upgrade(monkeypatch):
    def apply(change):
        for game, kind in list(GAMES.items()):
            monkeypatch.setitem(GAMES, game, change(kind))
        read_conditions.cache_clear()

    yield apply
    read_conditions.cache_clear()


@pytest.fixture
def old(saves):
    shutil.copytree(RELEASE / "saves", saves, ignore=shutil.ignore_patterns("runs", "bots"))
    return Scores()


@pytest.fixture(params=[lambda kind: kind, with_new_option, with_new_rules], ids=["today", "new option", "new rules"])
def any_release(request, upgrade):
    upgrade(request.param)


def old_snake(size):
    """Conditions whose settings are as 0.1.0 stored them."""
    return Conditions.measured(read_settings({"game": "snake", "size": size, "maze": "paper"}), "normal")


def tables(scores):
    found = {}
    for conditions in scores.conditions_played("set"):
        people = baselines.recorded(scores, conditions)
        rows = [*baselines.groups(people), *people]
        title = re.sub(" · version 1", "", str(conditions))
        found[title] = [(row.name, row.kind, row.note, row.games, round(row.mean, 9)) for row in rows]
    return found


def expected_tables():
    found = {
        table["terms"]: [
            (row["name"], row["kind"], row["note"], row["games"], round(row["mean"], 9)) for row in table["rows"]
        ]
        for table in EXPECTED["baselines"]
    }
    # That release made a group of a set that was left part way.
    found["Snake · 6×5, paper maze · normal speed"] = [("Script C", "person", "novice, 1 to play", 2, 6.0)]
    return found


def csv_rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_its_baselines_and_spreadsheet_are_the_same(old, any_release, tmp_path):
    assert tables(old) == expected_tables()
    exporting.export_csv(old, tmp_path / "now.csv")
    for now, then in zip(csv_rows(tmp_path / "now.csv"), csv_rows(RELEASE / "scores.csv"), strict=True):
        then["rules"] = then["rules"] or "solo"  # Snake had only these
        assert list(now.items())[: len(then)] == list(then.items())
        assert now["rules_version"] == "1"
    best = [game.score for played in old.conditions_played("casual") for game in old.high_scores(played)]
    assert sorted(best) == [-146, 41, 65, 650, 675]


def test_its_replay_files_and_saved_games_play_as_recorded(old, any_release, saves):
    for name, expected in EXPECTED["replays"].items():
        match = rerun(load_replay(saves / "exports" / name))
        outcomes = [match.outcome(player) for player in range(len(expected))]
        assert [[outcome.ending, outcome.score, outcome.turns] for outcome in outcomes] == expected
    games = old.recent(100)
    assert len(games) == GAME_COUNT
    for game in games:
        outcome = rerun(old.replay(game.id)).outcome(game.player)
        assert (outcome.ending, outcome.score) == (game.ending, game.score)


def test_it_merges_into_an_empty_database_and_is_not_changed_by_that(old, any_release, tmp_path):
    empty = Scores(tmp_path / "empty.db")
    assert merging.merge(empty, [old.path]) == merging.Merged(added=GAME_COUNT, people_added=3)
    assert tables(empty) == expected_tables()
    assert merging.merge(empty, [old.path]) == merging.Merged(already_here=GAME_COUNT)
    assert old.path.read_bytes() == OLD_DATABASE.read_bytes()


def test_it_merges_into_a_current_database_and_is_pooled_with_its_games(old, any_release, tmp_path):
    current = Scores(tmp_path / "current.db")
    record(current, "Ana", conditions=old_snake("12x8"))
    assert merging.merge(current, [old.path]) == merging.Merged(added=GAME_COUNT, people_added=3)
    novices, _ = baselines.groups(baselines.recorded(current, old_snake("12x8")))
    assert novices.people == 3


def test_its_unfinished_set_continues(old, any_release):
    (unfinished,) = [known for known in old.sets() if known.is_part_way]
    (last,) = record(old, "Script C", conditions=unfinished.conditions)
    (group,) = baselines.groups(baselines.recorded(old, old_snake("6x5")))
    assert (group.games, group.mean) == (3, pytest.approx((7 + 5 + last) / 3))
    assert old.conditions_played("set").count(old_snake("6x5")) == 1


def test_its_settings_load(old, any_release):
    preferences = load_preferences()
    assert not preferences.trouble
    assert (preferences.name, preferences.volume, preferences.window) == ("Scrípt B", 0.3, (1000, 640))
    assert preferences.keys[0]["bomb"] == 8


def test_new_rules_are_kept_apart_from_the_old_which_are_named(old, upgrade):
    upgrade(with_new_rules)
    newest = Conditions.measured(GAMES["snake"](), "normal")
    record(old, "Ana", conditions=newest)
    assert [row.name for row in baselines.recorded(old, newest)] == ["Ana"]
    assert "Ana" not in [row.name for row in baselines.recorded(old, old_snake("12x8"))]
    assert "version 1" in str(old_snake("12x8"))
    assert "version" not in str(newest)
    assert played(newest.settings, 5).record != played(old_snake("12x8").settings, 5).record


def test_a_replay_under_rules_that_this_release_lacks_is_refused(upgrade, monkeypatch):
    upgrade(with_new_rules)
    packed = played(GAMES["snake"](), 5, turns=3).replay().pack()
    monkeypatch.undo()
    upgrade(with_new_option)
    with pytest.raises(UserError, match="Upgrade"):
        unpack(packed)


def test_it_opens_where_it_cannot_be_written(old, monkeypatch):
    connect = sqlite3.connect

    def read_only(target, **settings):
        if target == old.path:
            return connect(f"{target.as_uri()}?mode=ro", **settings | {"uri": True})
        return connect(target, **settings)

    monkeypatch.setattr(sqlite3, "connect", read_only)
    assert tables(old) == expected_tables()
    assert old.path.read_bytes() == OLD_DATABASE.read_bytes()


def test_two_first_attempts_that_its_merge_left_become_a_first_and_a_second(old):
    with contextlib.closing(sqlite3.connect(old.path)) as db, db:
        db.execute("UPDATE sets SET attempt = 1")
    assert tables(old) == expected_tables()


MIGRATOR = """
import sys
from pathlib import Path
from game.scores.store import Scores
for path in sorted(Path(sys.argv[1]).glob("*.db")):
    print(path.name, flush=True)
    Scores(path).count()
"""


def contents(db):
    widths = {"people": 3, "sets": 7, "games": 14, "replays": 2}  # later versions add columns
    return [[tuple(row)[: widths[name]] for row in db.execute(f"SELECT * FROM {name} ORDER BY id")] for name in widths]


def test_a_kill_at_any_moment_of_its_migration_loses_nothing(tmp_path):
    with contextlib.closing(sqlite3.connect(shutil.copy(OLD_DATABASE, tmp_path))) as db:
        original = contents(db)
    rng = random.Random(3)
    for kill in range(kills(2)):
        folder = tmp_path / str(kill)
        folder.mkdir()
        for copy in range(100):  # so that the process spends its time migrating
            shutil.copy(OLD_DATABASE, folder / f"{copy:03}.db")
        migrator = script(MIGRATOR, folder)
        first = migrator.stdout.readline()
        time.sleep(rng.random() / 20)
        migrator.kill()
        with migrator:
            begun = (first + migrator.stdout.read()).split()
        assert begun
        for name in begun:
            with Scores(folder / name).reading() as db:
                assert db.execute("PRAGMA integrity_check").fetchone()[0] == "ok"
                assert db.execute("PRAGMA user_version").fetchone()[0] == database.FORMAT.version
                assert contents(db) == original
        shutil.rmtree(folder)
