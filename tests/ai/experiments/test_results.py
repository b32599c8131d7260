"""A sweep's CSVs, after a spreadsheet has saved them."""

import pytest

from ai.experiments.sweeps.results import load_results
from game.options.errors import UserError

RUNS = "part,arm,seed,run,tests,points,state\nsweep,né,1,a,2,1.5,finished\n"
CURVES = "run,games,total_steps,points\na,10,100,0.5\na,20,200,1.5\n"


def saved(folder, runs=RUNS, curves=CURVES, encoding="utf-8"):
    (folder / "runs.csv").write_bytes(runs.encode(encoding))
    (folder / "curves.csv").write_bytes(curves.encode(encoding))
    return load_results(folder)


@pytest.mark.parametrize(
    "curves",
    [
        "\ufeff" + CURVES.replace("\n", "\r\n") + ",,,\r\n\r\n",
        CURVES.replace("\n", ",,\n"),
        CURVES.replace(",", ", "),
        '"run","games","total_steps","points"\n"a",2E+01,200,1.5\n"a",10,100,0.5',
    ],
    ids=["Excel's", "empty columns", "spaces", "quoted and sorted"],
)
def test_they_give_the_same_results(tmp_path, curves):
    assert saved(tmp_path, curves=curves) == saved(tmp_path)


def test_a_users_own_column_outlasts_the_next_save(tmp_path):
    saved(tmp_path, RUNS.replace("state", "state,my notes").replace("finished", "finished,the best")).save(tmp_path)
    assert load_results(tmp_path).runs["a"]["my notes"] == "the best"


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"runs": RUNS.replace(",", ";")}, "Line 1 must name the columns, 'run' among them, with commas"),
        ({"curves": CURVES.replace("1.5", '"1,5"')}, "Line 3 has '1,5' in the column 'points'"),
        ({"curves": CURVES.replace("1.5", "1,5")}, "Line 3 has '5' in a column with no name"),
        ({"curves": CURVES + ",,,1.0\n"}, "Line 4 belongs to no run"),
        ({"encoding": "cp1252"}, "Save it as 'CSV UTF-8'"),
    ],
)
def test_what_could_be_misread_is_refused_with_the_cause(tmp_path, changes, cause):
    with pytest.raises(UserError, match=cause):
        saved(tmp_path, **changes)
