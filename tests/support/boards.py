"""Boards drawn as text."""

import numpy as np

from game.bomberman import state as bomberman
from game.bomberman.settings import Bomberman
from game.core.batch import GameBatch
from game.core.players import Script
from game.session.match import Match
from game.session.replay import Length, Setup
from game.snake import state as snake
from game.snake.settings import Snake
from game.snake.starts import STEPS

ITEMS = {"b": bomberman.Item.BOMB, "r": bomberman.Item.REACH, "k": bomberman.Item.KICK}


class BombermanBoard:
    """`.` floor, `o` crate, `#` wall, `0`-`3` a player, `b` `r` `k` a power-up. What is not drawn is wall.

    The last seat, unless it is drawn, is shut away in the far corner so that the game goes on.
    """

    def __init__(self, text, rules="thesis"):
        self.batch = GameBatch.seeded(Bomberman(rules=rules), [0])
        self.state = state = self.batch.states[0]
        self.rows = text.split()
        state["tile"][...] = bomberman.Tile.WALL
        state["alive"][:3] = 0
        state["tile"][state["y"][3], state["x"][3]] = bomberman.Tile.FLOOR
        for y, row in enumerate(self.rows):
            for x, letter in enumerate(row):
                state["tile"][y, x] = {"o": bomberman.Tile.CRATE, "#": bomberman.Tile.WALL}.get(letter, 0)
                state["item"][y, x] = ITEMS.get(letter, 0)
                if letter.isdigit():
                    state["x"][int(letter)], state["y"][int(letter)], state["alive"][int(letter)] = x, y, 1

    def bomb(self, x, y, fuse, owner=None, blast=2):
        state = self.state
        state["fuse"][y, x], state["blast"][y, x] = fuse, blast
        state["owners"][y, x] = 0 if owner is None else 1 << owner
        state["bomb_x"][state["bombs"]], state["bomb_y"][state["bombs"]] = x, y
        state["bombs"] += 1
        return self

    def play(self, *scripts):
        """A string of `WLUDRB` for each seat. Seats with shorter strings wait."""
        for turn in range(max(map(len, scripts))):
            self.batch.actions[0] = 0
            for seat, letters in enumerate(scripts):
                self.batch.actions[0, seat] = "WLUDRB".index(letters[turn : turn + 1] or "W")
            self.batch.step(self.batch.all_games)
        return self

    def picture(self):
        """With `*` for a bomb and `~` for fire, under any player."""
        state, rows = self.state, []
        for y, row in enumerate(self.rows):
            letters = ""
            for x in range(len(row)):
                here = [str(s) for s in range(4) if state["alive"][s] and (state["x"][s], state["y"][s]) == (x, y)]
                shown = (
                    "*" if state["fuse"][y, x] else "~" if state["fire"][y, x] else " brk"[state["item"][y, x]].strip()
                )
                letters += here[0] if here else shown or ".o#"[state["tile"][y, x]]
            rows.append(letters)
        return " ".join(rows)

    def view(self, seat=0):
        return self.batch.view(self.batch.all_games, seat)

    def ending(self, seat):
        return Bomberman.endings[self.state["ending"][seat] - 1] if self.state["ending"][seat] else None

    @property
    def points(self):
        return self.state["score"].tolist()


class SnakeBoard:
    """`#` wall, `.` empty, `a` apple, `g` golden apple; the snake runs from `1`, its tail, up to its head."""

    def __init__(self, text):
        rows = text.split()
        self.settings = Snake(size=(len(rows[0]), len(rows)), maze="none")
        self.batch = GameBatch.seeded(self.settings, [0])
        self.state = state = self.batch.states[0]
        state["laid"][...] = snake.NEVER
        body = {}
        for y, row in enumerate(rows):
            for x, letter in enumerate(row):
                state["tile"][y, x] = "#ag".find(letter) + 1
                if letter.isdigit():
                    state["laid"][y, x], body[int(letter)] = int(letter), (x, y)
                if letter == "g":
                    state["golden_x"][state["goldens"]], state["golden_y"][state["goldens"]] = x, y
                    state["goldens"] += 1
        state["length"][0] = len(body)
        state["x"][0], state["y"][0] = head = body[len(body)]
        step = tuple(np.subtract(head, body[len(body) - 1]))
        state["heading"][0] = list(zip(snake.DX, snake.DY, strict=True)).index(step)
        state["apples"], state["open_area"] = text.count("a"), sum(letter != "#" for letter in "".join(rows))

    def play(self, letters):
        for letter in letters:
            self.batch.actions[0] = "ULRD".index(letter)
            self.batch.step(self.batch.all_games)
        return self

    def view(self):
        return self.batch.view(self.batch.all_games, 0)

    @property
    def ending(self):
        ending = self.state["ending"][0]
        return self.settings.endings[ending - 1] if ending else None


class DuelBoard:
    """The top left of a walled board: `#` wall, `.` empty, `*` apple, and each snake as letters from tail to head.

    The first snake starts at `a`, the second at `k`, the third at `A` and the fourth at `K`. No food grows.
    """

    TAILS = "akAK"

    def __init__(self, text):
        self.rows = text.split()
        self.settings = Snake("14x10", "none", "duel", sum(tail in text for tail in self.TAILS))
        if self.settings.seats > 2:
            self.settings = self.settings.but(size="15x11")
        self.batch = GameBatch.seeded(self.settings, [0])
        self.state = state = self.batch.states[0]
        state["laid"][...] = snake.NEVER
        state["tile"][state["tile"] != snake.Tile.WALL] = snake.Tile.EMPTY
        places = {letter: (x, y) for y, row in enumerate(self.rows, 1) for x, letter in enumerate(row, 1)}
        for y, row in enumerate(self.rows, 1):
            state["tile"][y, 1 : len(row) + 1] = ["#*".find(letter) + 1 for letter in row]
        state["apples"] = text.count("*") + 100
        for seat, tail in enumerate(self.TAILS[: self.settings.seats]):
            body = [places[chr(code)] for code in range(ord(tail), ord(tail) + 10) if chr(code) in places]
            for number, (x, y) in enumerate(body, 1):
                state["laid"][y, x], state["owner"][y, x] = number, seat
            state["length"][seat] = len(body)
            state["x"][seat], state["y"][seat] = body[-1]
            state["heading"][seat] = STEPS.index(tuple(np.subtract(body[-1], body[-2])))

    def play(self, *scripts):
        """A string of `ULRD` for each seat, all of one length."""
        for letters in zip(*scripts, strict=True):
            self.batch.actions[0] = ["ULRD".index(letter) for letter in letters]
            self.batch.step(self.batch.all_games)
            self.state["tile"][self.state["tile"] == snake.Tile.GOLDEN] = snake.Tile.EMPTY
        return self

    def picture(self):
        state = self.state

        def letter(x, y):
            left = state["laid"][y, x] - state["cleared"]
            return chr(ord(self.TAILS[state["owner"][y, x]]) + left - 1) if left > 0 else ".#*"[state["tile"][y, x]]

        return " ".join("".join(letter(x + 1, y) for x in range(len(row))) for y, row in enumerate(self.rows, 1))

    def view(self, seat=0):
        return self.batch.view(self.batch.all_games, seat)

    @property
    def endings(self):
        return [self.settings.endings[code - 1] if code else None for code in self.batch.endings[0]]


def played(settings, seed, script="scripted", players=None, length=None, turns=10**6):
    """A match between copies of a script."""
    count = players or settings.per_board
    match = Match(Setup(settings, seed, (script,) * count, length or Length()))
    while not match.over and match.turn < turns:
        match.play(match.choices([Script(settings, script)] * count, {}))
    return match
