import pickle
import re
import zlib

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ai.agents.bot import load_bot, read_spec
from ai.agents.registry import PlayerRegistry, load_player
from ai.agents.shipped import shipped_bots
from ai.training.run_folder import find_run
from game.bomberman.settings import Bomberman
from game.core.batch import GameBatch
from game.core.evaluation import evaluate
from game.options.errors import UserError
from game.session.replay import load_replay
from game.snake.settings import Snake
from game.storage.folders import ASSETS, ROOT

from boards import BombermanBoard
from commands import TINY_QLEARNING, refusal, report

LADDER = ("easy", "medium", "hard", "champion")


@pytest.mark.parametrize(("game", "measure"), [("bomberman", "points"), ("snake", "score")])
def test_each_level_scores_above_the_one_below(game, measure):
    means = [report(f"eval {game} --player {level} --games 200")[measure] for level in LADDER]
    assert means == sorted(means)


@pytest.mark.parametrize(
    ("game", "measure", "least"),
    [("bomberman", "points", 420), ("bomberman --rules arcade", "win_rate", 0.45), ("snake", "fill", 0.9)],
)
def test_the_unaided_bots_play_well_and_report_no_aids(game, measure, least):
    result = report(f"eval {game} --player unaided --games 100")
    assert (result[measure] > least, result["aids"]) == (True, [])


@pytest.mark.parametrize("level", ["hard", "champion"])
def test_the_best_bots_go_and_find_players_who_only_wait(level):
    assert report(f"eval bomberman --player {level} --opponent wait --games 5")["early_win_rate"] == 1


def test_the_snake_champion_plays_a_board_far_larger_than_it_trained_on():
    batch = GameBatch.seeded(settings := Snake("64x48", "dense"), [1])
    bot = load_player("champion", settings)
    for _ in range(500):
        batch.ask(bot, True)
        batch.step(batch.all_games)
    assert (batch.endings[0, 0], batch.scores[0, 0] > 10) == (0, True)


def test_shipped_bots_are_small_and_say_what_trained_them():
    files = list(ASSETS.glob("bots/*/*.safetensors"))
    assert 0 < sum(path.stat().st_size for path in files) < 10_000_000
    for path in files:
        assert read_spec(path).commands[0].startswith("fusefang train ")


def test_each_shipped_file_is_used_and_no_two_hold_the_same_weights():
    files = set(ASSETS.glob("bots/*/*.safetensors"))
    assert {bot.path for folder in ASSETS.glob("bots/*") for bot in shipped_bots(folder.name)} == files
    assert len({b"".join(map(np.ndarray.tobytes, load_bot(path).weights.values())) for path in files}) == len(files)


@pytest.mark.parametrize(("level", "edition"), [("easy", "547e38cdbac01cca"), ("medium", "6ec2ec83d83920ca")])
def test_a_level_that_shares_its_weights_is_the_rival_that_old_scores_name(level, edition):
    assert load_player(level, Bomberman()).edition.startswith(edition)


def test_a_bot_is_offered_only_what_it_can_play_and_refused_the_rest_with_the_reason():
    assert "paper" in PlayerRegistry().names(Snake("9x8"))
    assert "paper" not in PlayerRegistry().names(Snake("13x8")) + PlayerRegistry().names(Bomberman("arcade"))
    assert "up to 12x8" in refusal("eval snake --size 24x16 --player paper")
    assert "trained for Snake" in refusal("eval bomberman --player", ASSETS / "bots/snake/racer.safetensors")


def test_a_blind_bot_misses_a_rivals_bomb_but_never_its_own():
    bot = load_player("champion", Bomberman()).but(blind=1.0)
    assert bot.inspect(BombermanBoard("#.## .0.#").bomb(0, 1, 1, owner=1).view()).action_mask[0, 0]
    assert not bot.inspect(BombermanBoard("#.## .0.#").bomb(0, 1, 1, owner=0).view()).action_mask[0, 0]


def test_looking_at_a_bots_thoughts_never_changes_the_game():
    arena = BombermanBoard("0...", "arcade")
    before = arena.batch.player_rngs.tobytes(), arena.batch.states.tobytes()
    load_player("easy", Bomberman("arcade")).inspect(arena.view())
    assert (arena.batch.player_rngs.tobytes(), arena.batch.states.tobytes()) == before


class Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return open, (self.path, "w")


def test_a_pickle_is_never_unpickled(tmp_path):
    (tmp_path / "bot.pt").write_bytes(pickle.dumps(Trap(str(tmp_path / "sprung"))))
    assert "bot.pt is damaged or is not a bot" in refusal("eval snake --player", tmp_path / "bot.pt")
    assert not (tmp_path / "sprung").exists()


@pytest.mark.parametrize(
    "name", ["config.json", "status.json", "checkpoint.safetensors", "snapshots/newest.safetensors"]
)
@pytest.mark.parametrize(
    "spoil",
    [
        lambda data: b"",
        lambda data: data[: len(data) // 2],
        lambda data: b'{"format": "other"}',
        lambda data: re.sub(rb"(version\W+)\d", rb"\g<1>9", data, count=1),
    ],
)
def test_a_damaged_file_of_a_run_is_named_and_keeps_nothing_else_from_opening(name, spoil):
    report(f"train {TINY_QLEARNING} --name bad")
    report(f"train {TINY_QLEARNING} --name good")
    path = find_run("bad").folder / name
    path.write_bytes(content := spoil(path.read_bytes()))
    listed = {run["name"]: run for run in report("runs")["runs"]}
    assert listed["good"]["state"] == "finished"
    assert "good" in PlayerRegistry().names(Bomberman())
    message = (
        listed["bad"]["reason"]
        if name.endswith("json")
        else refusal("resume bad" if "checkpoint" in name else "eval bomberman --player bad")
    )
    assert path.name in message
    assert path.read_bytes() == content


@settings(max_examples=300)
@given(
    st.sampled_from(["bot", "replay"]),
    st.lists(st.tuples(st.integers(0, 1200), st.sampled_from(b'0129-e",[{}n\xff')), min_size=1, max_size=3),
)
def test_a_file_with_bytes_changed_opens_or_is_refused_but_never_crashes(tmp_path, kind, changes):
    source = (
        ASSETS / "bots/snake/racer.safetensors" if kind == "bot" else ROOT / "tests/data/replays/snake-race.ffreplay"
    )
    data = bytearray(source.read_bytes() if kind == "bot" else zlib.decompress(source.read_bytes()))
    for place, byte in changes:
        data[place % (1200 if kind == "bot" else 260)] = byte
    (tmp_path / "fuzzed").write_bytes(data if kind == "bot" else zlib.compress(data))
    try:
        opened = (load_bot if kind == "bot" else load_replay)(tmp_path / "fuzzed")
    except UserError as error:
        assert "fuzzed" in str(error)
    else:
        assert np.isfinite(opened.weights["0.bias"] if kind == "bot" else opened.actions).all()


def test_games_played_on_several_threads_have_the_same_results(monkeypatch):
    monkeypatch.setattr("game.core.evaluation.BATCH_SIZE", 50)
    board = Snake("8x7")
    bot = PlayerRegistry().load("medium", board)
    done = []
    alone = evaluate(board, bot, [], np.arange(120))
    shared = evaluate(board, bot, [], np.arange(120), done.append, threads=3)
    assert alone.measures["score"].tolist() == shared.measures["score"].tolist()
    assert 110 < max(done) < 120
