"""The end of a game: who won, the scoreboard, and what comes next."""

import math
import random
from collections.abc import Sequence
from typing import NamedTuple

import pygame

from game.session.session import Session
from game.ui.board.stage import Stage
from game.ui.input.controls import control_of
from game.ui.input.events import key_of
from game.ui.toolkit import widgets
from game.ui.toolkit.box import Box
from game.ui.toolkit.canvas import LEADING, Canvas
from game.ui.toolkit.dialogs import BUTTON, SPACE, Dialog
from game.ui.toolkit.focus import Ui
from game.ui.toolkit.screen import Command
from game.ui.toolkit.theme import BACK, BAD, BODY, FAINT, HEADING, MUTED, SERIES, SMALL, TEXT, TITLE, WARN
from game.ui.window import Window

WIDTH = 780
ROW = 78
GOALS_HEIGHT = 112
KEY_DELAY = 0.35  # seconds of quiet, before which keys that are still being hammered do nothing
STAR_DELAY = 0.35  # seconds between stars
CONFETTI = 70
CONFETTI_SECONDS = 4.0


class Goal(NamedTuple):
    words: str
    met: bool


def headline(session: Session) -> str:
    spec = session.spec
    winners = session.match.winners()
    if not winners:
        is_draw = session.match.over and len(spec.seats) > 1 and not spec.length.measured
        return "A draw" if is_draw else "Game over"
    who = "You win" if spec.people == winners else f"{spec.seats[winners[0]].name} wins"
    if spec.wins == 1:
        return who
    return f"{who} the round" if session.champion is None else f"{who} the match"


def _draw_confetti(canvas: Canvas, age: float) -> None:
    rng = random.Random(0)  # the same pieces in every frame
    for piece in range(CONFETTI):
        across = rng.random()
        fallen = age * rng.uniform(0.4, 0.7) - rng.random() / 2
        flutter = age * rng.uniform(4, 9) + piece
        x, y = canvas.box.at(across, fallen)
        strip = Box(x + 14 * math.sin(flutter / 2), y, 2 + 8 * abs(math.sin(flutter)), 12)
        canvas.fill(strip, SERIES[piece % len(SERIES)])


class Result(Dialog):
    window: Window

    def __init__(self, window: Window, session: Session, stage: Stage, answers: Sequence[Command]) -> None:
        super().__init__(window, headline(session), "", answers)
        self.session = session
        self.stage = stage
        self.news = ""  # under the headline
        self.goals: Sequence[Goal] = ()
        self.is_saved = True
        self.age = 0.0
        self._quiet = 0.0  # seconds since a game's key was last pressed
        self._person_won = not set(session.spec.people).isdisjoint(session.match.winners())

    def _ranked(self) -> list[int]:
        session = self.session
        match = session.match
        if session.spec.length.measured:
            return [0]  # the others' games did not end

        def standing(player: int) -> tuple[int, ...]:
            return session.wins[player], player in match.winners(), match.playing(player), match.score(player)

        return sorted(range(len(session.wins)), key=standing, reverse=True)

    def opened(self) -> None:
        if self._person_won:
            self.window.play("win" if self.session.champion is None else "fanfare")
        else:
            self.window.play("lose" if self.session.spec.people else "win")

    def _stars_shown(self) -> int:
        return sum(goal.met for goal in self.goals[: int(self.age / STAR_DELAY)])

    def update(self, seconds: float) -> None:
        stars_before = self._stars_shown()
        self.age += seconds
        self._quiet += seconds
        if self._stars_shown() > stars_before:
            self.window.play("star")
        self.animated = self._person_won and self.age < CONFETTI_SECONDS and not self.window.preferences.reduced_motion

    def take(self, event: pygame.Event) -> bool:
        is_control = control_of(event, self.window.preferences, len(self.session.spec.people))
        if self._quiet >= KEY_DELAY or not (is_control or key_of(event) in ("Enter", "Space")):
            return False
        self._quiet = 0.0
        return True

    def _draw_goals(self, ui: Ui, box: Box) -> None:
        cells = box.centred(180 * len(self.goals), box.h).columns(*[1] * len(self.goals))
        for number, (goal, cell) in enumerate(zip(self.goals, cells, strict=True), 1):
            centre = cell.cut_top(68, 2).centre
            since = 1 if ui.calm else self.age - number * STAR_DELAY
            ui.canvas.sprite("star-empty", centre, 64)
            if goal.met and since >= 0:
                ui.canvas.sprite("star", centre, 64 + 8 * max(4 - int(since * 30), 0))
            ui.canvas.text(goal.words, cell.cut_top(22), BODY, TEXT if goal.met else FAINT, 0.5)

    def _draw_scoreboard(self, ui: Ui, box: Box) -> None:
        session = self.session
        match = session.match
        for player in self._ranked():
            ending = "still in" if match.playing(player) and not match.over else match.outcome(player).ending
            wins = (session.wins[player], session.spec.wins)
            self.stage.draw_card(ui.canvas, box.cut_top(ROW - 6, 6), player, ending, wins, BACK)

    def draw(self, ui: Ui, box: Box) -> None:
        canvas = ui.canvas
        if self.animated:
            _draw_confetti(canvas, self.age)
        news_height = 30 if self.news else 0
        goals_height = GOALS_HEIGHT if self.goals else 0
        lists_height = max(ROW * len(self._ranked()), (BUTTON + SPACE) * len(self.answers))
        text_height = len(canvas.lines(self.text, WIDTH - 56, SMALL)) * SMALL.size * LEADING
        card = box.centred(WIDTH, 100 + news_height + goals_height + lists_height + text_height)
        inside = widgets.card(canvas, card).inset(28, 18)
        colour = WARN if self._person_won else TEXT
        canvas.text(self.title, inside.cut_top(50), TITLE._replace(size=36), colour, 0.5)
        canvas.text(self.news, inside.cut_top(news_height, 14), HEADING, MUTED, 0.5)
        if self.goals:
            self._draw_goals(ui, inside.cut_top(goals_height))
        scoreboard, buttons = inside.cut_top(lists_height).columns(3, 2, gap=20)
        self._draw_scoreboard(ui, scoreboard)
        for index, answer in enumerate(self.answers):
            row = buttons.cut_top(BUTTON, SPACE)
            widgets.command_button(ui, row, self._closing(answer), index == 0, f"answer {index}")
        canvas.paragraph(self.text, inside, SMALL, FAINT if self.is_saved else BAD, 0.5)
