import csv
import json
import os
import shutil

import numpy as np
import pygame
import pytest

from ai.agents.bot import load_bot
from ai.agents.registry import PlayerRegistry
from ai.training.metrics import Metrics, read_metrics
from ai.training.run_folder import all_runs, find_run
from ai.viewer.compare import Compare
from ai.viewer.examples import example_runs
from ai.viewer.story import curves
from ai.viewer.watch import Watch
from game.bomberman.settings import Bomberman
from game.core.players import Script
from game.scores.store import Scores
from game.session.match import Match
from game.session.replay import Length, Setup
from game.snake.settings import Snake
from game.storage.writing import delete_folder
from game.ui.board.overlay_values import OVERLAYS
from game.ui.input.preferences import load_preferences
from game.ui.toolkit.plots import thinned

from commands import TINY_PPO, TINY_QLEARNING, eventually, report, spawn
from runs import files_of

TINY = {
    "qlearning": TINY_QLEARNING,
    "dqn": "snake --learner dqn --games 20 --test-every 5 --test-games 2 --depth 4 --second-depth 4",
    "ppo snake": f"snake {TINY_PPO}",
    "ppo arcade": f"bomberman --rules arcade --no-mask {TINY_PPO}",
}


def watching(person, line=TINY_QLEARNING, run=None):
    if line:
        report(f"train {line} --name a")
    person.window.preferences.toured = True
    watch = person.open(lambda window: Watch(window, run or find_run("a")))
    person.until(lambda: watch.viewing.playback and watch.viewing.analysis.plots[0].series, each=0)
    person.window.draw()
    return watch


def at_now(person, watch):
    person.press("j")
    person.until(lambda: not watch.show.is_behind, each=0)
    person.window.draw()
    return watch.viewing.playback


def example(game):
    return next(run for run in example_runs() if run.plan().settings.game == game)


def test_two_keys_start_a_run_that_is_paused_continued_and_outlives_the_window(person):
    person.press("t", "enter")
    watch = person.screen
    person.until(lambda: watch.viewing.playback)
    assert watch.viewing.playback.bot.spec.steps == 0
    person.until(lambda: watch.feed.columns and watch.feed.bot.spec.steps)
    for state in ("paused", "training"):
        person.press("t")
        person.until(lambda state=state: watch.feed.status.state == state)
    person.send(pygame.Event(pygame.QUIT))
    assert person.window.running
    person.press("k")
    assert (person.window.running, watch.run.status().state) == (False, "training")
    person.send(pygame.Event(pygame.QUIT))
    person.press("s")
    eventually(lambda: watch.run.status().state == "stopped")


def test_when_the_trainer_dies_the_viewer_says_so_and_resumes_it(person, saves):
    process = spawn("train bomberman --learner qlearning --generations 5000 --training-games 500 --name a")
    eventually(lambda: all_runs() and all_runs()[0].status().steps)
    watch = watching(person, None)
    process.kill()
    process.communicate()
    person.until(lambda: person.where == "Dialog")
    assert "killed" in person.screen.text
    person.press("t")
    person.until(lambda: watch.feed.status.state == "training")
    person.press("x")
    person.until(lambda: watch.feed.status.state == "stopped")


@pytest.mark.parametrize("learner", TINY)
def test_every_learner_shows_what_it_is_fed_its_lessons_and_every_overlay(person, learner):
    watch = watching(person, TINY[learner])
    playback = at_now(person, watch)
    bot = load_bot(find_run("a").newest)
    match = playback.stage.match
    np.testing.assert_array_equal(playback.policy.inputs, bot.encoding.observe(match.view(0)).inputs[0])
    person.press("e")
    before = bot.inspect(match.view(0))
    assert playback.chances().sum() == pytest.approx(1)
    person.press(".")
    transition, future = playback.transition, bot.inspect(match.view(0)).value[0] * match.playing(0)
    expected = before.value[0] if bot.spec.is_policy else before.values[0, transition.action]
    assert transition.td_error == pytest.approx(
        match.batch.rewards[0, 0] + bot.spec.discount * future - expected, abs=1e-4
    )
    assert transition.explored == (transition.action != np.nanargmax(before.values[0]))
    pictures = set()
    for overlay in OVERLAYS:
        person.press("v")
        person.until(lambda overlay=overlay: overlay == "arrows" or watch.viewing.overlay.values is not None, each=0)
        person.window.draw()
        canvas = person.window.ui.canvas
        pictures.add(pygame.image.tobytes(canvas.surface.subsurface(canvas.rect(playback.stage.grids[0].box)), "RGB"))
    assert len(pictures) >= len(OVERLAYS) - 1  # a bot that dies at once has visited only where it died


def test_pointing_at_a_tile_marks_it_in_the_heatmaps_and_gives_its_values(person):
    watch = watching(person)
    person.press("d", "space")
    canvas, grid = person.window.ui.canvas, watch.viewing.playback.stage.grids[0]

    def white_beside_the_board():
        return (pygame.surfarray.array3d(canvas.surface)[canvas.rect(grid.box).right :] == 255).all(axis=2).sum()

    before = white_beside_the_board()
    person.point_at(grid.centre(1, 3))
    assert white_beside_the_board() > before + 4 * 40
    assert watch.viewing.playback.policy.values_at((1, 3)) == "(1, 3)  tile −1"


def test_the_timeline_shows_earlier_weights_which_can_be_played_saved_and_set_side_by_side(person):
    watch = watching(person)
    steps = {spec.games: spec.steps for spec in (load_bot(path).spec for path in watch.run.history())}
    person.click("timeline", across=(steps[50] / steps[150]) ** 0.5)
    person.until(lambda: watch.viewing.playback.bot.spec.games == 50)
    person.press("p")
    assert person.screen.spec.seats[1].player is watch.viewing.playback.bot
    person.press("esc", "q")
    person.answer("Leave")
    person.press("b")
    person.type("Early Bird")
    person.press("enter")
    assert PlayerRegistry().load("early-bird", Bomberman()).spec.games == 50
    person.press("s")
    person.until(lambda: len(person.screen.playbacks) == 2, each=0)
    left, right = person.screen.playbacks
    assert (left.bot.spec.games, right.bot.spec.games) == (50, 150)
    assert left.stage.match.setup.seed == right.stage.match.setup.seed


def test_the_show_goes_from_step_0_to_the_newest_and_changes_weights_only_between_games(person):
    watch = watching(person, None, example("bomberman"))
    games = [watch.viewing.playback]
    while watch.show.is_behind:
        watch.update(0.05)
        if watch.viewing.playback is not games[-1]:
            games.append(watch.viewing.playback)
            assert games[-1].match.turn == 0
    steps = [game.bot.spec.steps for game in games]
    assert steps == sorted(set(steps))
    assert (steps[0], steps[-1]) == (0, watch.feed.bot.spec.steps)
    assert 4 <= len(games) <= 9
    person.press("r")
    person.until(lambda: watch.viewing.playback.bot.spec.steps == 0, each=0)
    assert watch.viewing.playback.match.score(0) == 0


def test_choosing_a_milestone_shows_before_and_after_from_the_same_start(person):
    watch = watching(person, None, example("bomberman"))
    person.until(lambda: watch.show.milestones, each=0)
    person.window.draw()
    milestone = watch.show.milestones[0]
    person.click("milestone 1")
    person.until(lambda: len(person.screen.playbacks) == 2, each=0)
    before, after = person.screen.playbacks
    assert before.bot.spec.steps <= milestone.steps_before < milestone.steps <= after.bot.spec.steps
    assert before.match.setup.seed == after.match.setup.seed


def test_the_wall_plays_one_age_or_a_row_for_each_as_the_board_expands(person):
    watch = watching(person, None, example("snake"))
    person.press("w", "z")
    person.wait(0.3)
    assert len(watch.wall.wall.endings()) == 64
    assert {row.snapshot.steps for row in watch.wall.wall.cohorts} == {0}
    person.press("a")
    person.until(lambda: watch.wall.wall.cohorts[-1].snapshot.steps, each=0)
    rows = watch.wall.wall.cohorts
    assert [row.snapshot.steps for row in rows] == sorted({row.snapshot.steps for row in rows})
    assert rows[0].batch.settings.size.width < rows[-1].batch.settings.size.width
    person.until(lambda: watch.wall.wall.tally()[2])


@pytest.mark.parametrize("game", ["bomberman", "snake"])
def test_a_chosen_unit_is_drawn_anew_along_the_timeline_and_an_example_is_never_written(person, game):
    run = example(game)
    before = files_of(run)
    watch = watching(person, None, run)
    person.press("space", "i")
    person.click("layer 1")
    assert watch.network.unit > 0
    canvas = person.window.ui.canvas

    def weights_panel():
        person.wait(0.1)
        return pygame.surfarray.array3d(canvas.surface)[canvas.surface.width * 2 // 3 :, 150:500]

    untrained = weights_panel()
    at_now(person, watch)
    assert (weights_panel() != untrained).mean() > 0.01
    assert not {"T", "X"} & {command.key for command in watch.commands()}
    assert files_of(run) == before
    assert report("runs")["runs"] == []


@pytest.mark.parametrize("view", "gid")
def test_between_turns_only_the_board_is_redrawn_and_it_looks_as_if_everything_was(person, view):
    watch = watching(person, None, example("bomberman"))
    person.catch_up()
    person.press(view)
    boards_alone = 0
    for _ in range(30):
        ui = person.window.ui
        person.window.frame(0.04)
        if person.window.ui is ui:
            boards_alone += 1
            moved = person.picture()
            person.window.draw()
            assert person.picture() == moved, watch.viewing.playback.match.turn
    assert boards_alone >= 10


def test_every_control_and_channel_is_explained_when_pointed_at(person):
    watch = watching(person, None, example("bomberman"))
    for key in "gwid":
        person.press(key)
        ui = person.window.ui
        assert all(ui.hint_at(spot.box.centre) for spot in ui.spots if spot.focusable)
    sentences = " ".join(sentence for _, sentence in ui.hints)
    assert all(channel.about in sentences for channel in watch.feed.bot.encoding.channels)


def test_the_tour_shows_on_the_first_visit_only_and_can_be_skipped(person):
    watch = person.open(lambda window: Watch(window, example("bomberman")))
    person.press("enter")
    assert watch.tour.place == 1
    person.press("esc")
    assert (person.screen, watch.tour.showing) == (watch, False)
    person.press("o", *["enter"] * 5)
    assert not watch.tour.showing
    person.window.preferences.save()
    assert load_preferences().toured
    assert not person.open(lambda window: Watch(window, example("bomberman"))).tour.showing


def test_another_programs_run_shows_its_own_columns_and_recorded_games(person):
    report(f"train snake {TINY_PPO} --name a")
    run = find_run("a")
    shutil.rmtree(run.newest.parent)
    stored = json.loads((run.folder / "config.json").read_text())
    (run.folder / "config.json").write_text(
        json.dumps(stored | {"learner": "your own", "config": {"encoding": "board"}})
    )
    run.metrics.write_text("test,games,total_steps,seconds,return,version\n1,1,5,1,nan,1\n2,9,90,2,3,1\n")
    match = Match(Setup(Snake(), 3, ("mine",), Length(measured=True)))
    for _ in range(5):
        match.play(match.choices([Script(Snake(), "scripted")], {}))
    match.replay().save(run.folder / "games" / "90.ffreplay")
    watch = watching(person, None)
    playback = watch.viewing.playback
    assert [plot.title for plot in watch.viewing.analysis.plots] == ["Return"]
    person.press(*"wid.....")
    assert (playback.match.record, playback.policy.encoding.name) == (match.record, "board")
    assert "T" not in [command.key for command in watch.commands()]
    person.press("esc", "t")
    person.click("run a")
    assert [answer.key for answer in person.screen.answers] == ["W", "C", "R", "Del"]


def test_only_a_game_under_the_runs_own_terms_makes_a_line(person):
    watch = watching(person)
    for keys in (["p"], ["l", "enter"]):
        assert [level.name for level in watch.viewing.analysis.plots[1].levels] == ["thesis 96"]
        person.press(*keys)
        person.until(lambda: person.screen.countdown <= 0)
        person.press("space")
        person.finish_game()
        person.press("esc")
    person.until(lambda: len(watch.viewing.analysis.plots[1].levels) == 2)
    line, casual = Scores().recent(5)
    assert (line.kind, casual.kind, watch.viewing.analysis.plots[1].levels[1].y) == ("line", "casual", line.score)


def test_a_line_says_when_the_run_passed_it_on_the_same_board():
    columns = {"score": np.array([9, 2, 5, 7]), "seconds": np.array([1, 5, 14, 20])}
    level = curves.person_level("Ana", 4, columns, "score", np.arange(4) * 100, np.array([False, True, True, True]))
    assert (level.name, level.passed_at) == ("passed Ana after 14 s", 200)


def test_runs_are_compared_and_the_chart_saves_as_png_and_csv(person, saves):
    for name in "ab":
        report(f"train snake {TINY_PPO} --name {name} --seed {ord(name)}")
    compare = person.open(lambda window: Compare(window, [find_run("a")]))
    person.click("run b")
    person.click("axis")
    person.until(lambda: len(compare.plots[0].series) == 2 and compare.plots[0].x_label == "seconds")
    assert (compare.plots[1].x_label, compare.plots[1].title) == ("score", "Steps in a game")
    person.press("c", "enter")
    assert pygame.image.load(next(saves.glob("exports/*.png"))).width == 1600
    with next(saves.glob("exports/*.csv")).open(encoding="utf-8-sig") as file:
        saved = [float(row["Score"]) for row in csv.DictReader(file) if row["series"] == "b"]
    assert saved == read_metrics(find_run("b").metrics)["score"].tolist()


def test_a_run_is_renamed_copied_with_changes_and_deleted_from_the_list(person):
    report(f"train {TINY_QLEARNING} --name a")
    person.press("t")
    person.click("run a")
    person.press("r")
    person.type("a/b")
    person.press("enter")
    assert (person.where, "cannot hold" in person.window.message) == ("Prompt", True)
    person.press("backspace", "backspace", "backspace")
    person.type("Bé")
    person.press("enter")
    person.until(lambda: person.window.ui.named("run Bé"))
    person.click("run Bé")
    person.press("n")
    person.click("seed")
    person.type("7")
    person.click("Start and watch")
    copy = person.screen.run
    assert (copy.plan().seed, copy.plan().config) == (7, find_run("bé").plan().config)
    person.until(lambda: copy.status().state == "finished")
    person.press("esc", "esc")  # the tour, then the run
    person.until(lambda: person.window.ui.named(f"run {copy.name}"))
    person.click("run Bé")
    person.press("del")
    assert len(all_runs()) == 2
    person.answer("Delete")
    assert all_runs() == [copy]


def test_a_run_deleted_while_it_is_watched_is_said_to_be_gone(person):
    watch = watching(person)
    delete_folder(watch.run.folder)
    person.until(lambda: "is gone" in person.window.message)
    person.press("esc")
    assert person.where == "Home"


def test_metrics_are_read_by_whole_rows_and_afresh_when_rows_are_cut_off(tmp_path):
    path = tmp_path / "metrics.csv"
    path.write_text("test,games,total_steps,seconds,version\n1,1,1,1,1\n2,2,2,2,1\n3,3")
    metrics = Metrics(path)
    assert (metrics.read_some(), metrics.columns()["test"].tolist()) == (True, [1, 2])
    os.truncate(path, path.stat().st_size - 13)
    with path.open("a") as file:
        file.write("2,2,2,7,1\n")
    while metrics.read_some():
        pass
    assert metrics.columns()["seconds"].tolist() == [1, 7]


def test_thinning_and_smoothing_keep_a_straight_line_straight():
    x = np.arange(100_000.0)
    series = thinned("", x, 3 * x, smoothing=0.2)
    assert len(series.x) == 240
    np.testing.assert_allclose(series.y, 3 * series.x, rtol=1e-3)
