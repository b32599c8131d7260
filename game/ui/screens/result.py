"""The end of a game: who won, the scoreboard, and what comes next."""

from collections.abc import Callable
from dataclasses import dataclass

import pygame

from game.session.session import Session
from game.ui.board.stage import Stage
from game.ui.input.events import key_of
from game.ui.toolkit.box import Box
from game.ui.toolkit.dialogs import Dialog
from game.ui.toolkit.focus import Ui
from game.ui.toolkit.screen import Command
from game.ui.toolkit.theme import BACK
from game.ui.window import Window

ROW = 58
KEY_DELAY = 0.35  # seconds in which a bomb key that is still being hammered does not dismiss it


@dataclass(frozen=True)
class ResultActions:
    next_game: Callable[..., None]  # takes `afresh`
    save: Callable[[], None]
    watch_replay: Callable[[], None]


def _headline(session: Session) -> str:
    spec = session.spec
    winners = session.match.winners()
    if not winners:
        return "Game over" if len(spec.seats) == 1 or spec.length.measured else "A draw"
    who = "You win" if spec.people == winners else f"{spec.seats[winners[0]].name} wins"
    if spec.wins == 1:
        return who
    return f"{who} the round" if session.champion is None else f"{who} the match"


def _answers(session: Session, actions: ResultActions, leave: Callable[[], None]) -> list[Command]:
    spec = session.spec
    if spec.kind == "practice":
        return [Command("Esc", "Done with practice", leave), Command("R", "Practise again", actions.next_game)]
    if spec.set_seeds and session.has_next:
        return [Command("N", "Next game", actions.next_game), Command("Esc", "Stop for now", leave)]
    if spec.set_seeds:
        return [Command("Esc", "The set is complete", leave)]
    again = [Command("R", "Rematch" if len(spec.seats) > 1 else "Play again", actions.next_game)]
    if spec.wins > 1 and session.champion is None:
        afresh = Command("R", "Start the match again", lambda: actions.next_game(afresh=True))
        again = [Command("N", "Next round", actions.next_game), afresh]
    return [*again, Command("W", "Watch the replay", actions.watch_replay), Command("Esc", "Leave", leave)]


class Result(Dialog):
    window: Window

    def __init__(
        self, window: Window, session: Session, stage: Stage, actions: ResultActions, save_trouble: str
    ) -> None:
        spec = session.spec
        text = "Saved." if spec.people and spec.kind != "practice" else ""
        answers = _answers(session, actions, window.pop)
        if save_trouble:
            text = f"Not saved. {save_trouble}"
            # Saving closes this dialog, which then comes up again by itself.
            answers.insert(0, Command("S", "Try saving again", actions.save))
        super().__init__(window, _headline(session), text, answers)
        self.session = session
        self.stage = stage
        self.body_height = ROW * len(self._ranked()) + 8
        self.age = 0.0

    def _ranked(self) -> list[int]:
        session = self.session
        if session.spec.length.measured:
            return [0]  # the others' games did not end
        players = range(len(session.wins))
        return sorted(players, key=lambda player: (-session.wins[player], -session.match.score(player)))

    def opened(self) -> None:
        people = set(self.session.spec.people)
        lost = people and people.isdisjoint(self.session.match.winners())
        self.window.play("lose" if lost else "win")

    def update(self, seconds: float) -> None:
        self.age += seconds

    def take(self, event: pygame.Event) -> bool:
        return self.age < KEY_DELAY and key_of(event) in ("Enter", "Space")

    def draw_body(self, ui: Ui, box: Box) -> None:
        session = self.session
        for player in self._ranked():
            ending = session.match.outcome(player).ending
            wins = (session.wins[player], session.spec.wins)
            self.stage.draw_card(ui.canvas, box.cut_top(ROW - 4, 4), player, ending, wins, BACK)
