"""The arcade's named rivals. docs/arcade.md has the same figures over many more rounds."""

import numpy as np
import pytest

from ai.agents.locations import bots_folder
from ai.agents.registry import PlayerRegistry, load_player
from game.bomberman.settings import Bomberman

from boards import BombermanBoard
from commands import TINY_PPO, refusal, report

ARCADE = Bomberman(rules="arcade")
LEVELS = ("easy", "medium", "hard", "champion")
REGISTRY = PlayerRegistry()


def test_each_level_seats_three_characters_who_react_late_and_say_their_aids():
    names = [name for level in LEVELS for name in REGISTRY.rivals(level, ARCADE, 3)]
    bots = [load_player(name.upper(), ARCADE) for name in names]
    assert len({bot.edition for bot in bots}) == 12
    assert min(bot.spec.reaction for bot in bots) >= 1
    assert all("look-ahead, mask" in REGISTRY.about(name, ARCADE) for name in names)
    assert REGISTRY.shipped(ARCADE)[-1] == "champion"
    assert REGISTRY.rivals("scripted", ARCADE, 2) == ["scripted", "scripted"]


def test_a_users_bot_keeps_playing_when_a_shipped_player_takes_its_name():
    mine = load_player("easy", ARCADE).but(reaction=9)
    bots_folder().mkdir(parents=True, exist_ok=True)
    mine.save(bots_folder() / "magpie.safetensors")
    assert "saved:magpie" in REGISTRY.names(ARCADE)
    assert load_player("saved:magpie", ARCADE).edition == mine.edition != load_player("magpie", ARCADE).edition


def test_the_champion_notices_a_bomb_only_after_its_reaction_time():
    champion = load_player("champion", ARCADE)
    arena = BombermanBoard("0.1...", "arcade").play("WWW", "WWB")
    seen = []
    for _ in range(3):
        inputs = champion.inspect(arena.view()).observation.inputs[0]
        seen.append(bool(champion.encoding.split(inputs)[3].any()))
        arena.play("W", "R")
    assert seen == [False, True, True]


def test_rounds_among_one_level_are_short_fights_between_styles_that_differ():
    rounds = report("eval bomberman --rules arcade --player medium --opponent medium --rounds --games 20")
    assert rounds["median_seconds"] < 60
    assert rounds["deaths_by_a_rival"] > 0.5
    assert rounds["moves_undone"] < 0.05
    assert rounds["longest_idle_seconds"] <= 3
    _, hunter, collector, coward = rounds["seats"]
    assert hunter["bombs_a_minute"] > collector["bombs_a_minute"] > 3 * coward["bombs_a_minute"]
    assert collector["items_a_minute"] > 1.5 * coward["items_a_minute"]


def test_the_figures_catch_players_who_idle_or_dither():
    measure = "eval bomberman --rules arcade --rounds --games 2"
    assert report(f"{measure} --player wait --opponent wait")["longest_idle_seconds"] > 25
    assert report(f"{measure} --player dodger --opponent dodger")["moves_undone"] > 0.2
    assert "would do nothing" in refusal("eval snake --player scripted --rounds")


@pytest.mark.parametrize("arena", ["classic", "vault"])
def test_the_champion_beats_the_script_and_its_aids_alone_do_not(arena):
    line = f"eval bomberman --rules arcade --map {arena} --player champion --games 24"
    assert report(line)["win_rate"] > max(0.5, report(f"{line} --untrained")["win_rate"])


def test_habits_change_what_a_bot_prefers_but_never_what_its_mask_forbids():
    bot = load_player("hard", ARCADE).untrained().but(care=0, chase=0, greed=0)
    preferences = bot.inspect(BombermanBoard("0....", "arcade").play("R").view()).values[0]
    wait, left, up, _, right, _ = preferences
    assert (up, right) == (0, wait)
    assert 0 < left < right / 1000
    assert np.isclose(preferences.sum(), 1)


def test_a_bots_file_keeps_the_commands_of_the_runs_that_it_grew_from():
    train = f"train bomberman --rules arcade --encoding rich {TINY_PPO} --tests 1 --test-games 1"
    report(f"{train} --also rink --name parent")
    report(f"{train} --start-from parent --name child")
    report("bot child grown --chase -2")
    first, second, saving = load_player("grown", ARCADE).spec.commands
    assert "--also rink" in first
    assert "--start-from parent" in second
    assert "--chase -2" in saving
