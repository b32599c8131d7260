"""The end of a game: who won, the scoreboard, and what comes next."""

from typing import TYPE_CHECKING

import pygame

from game.session.session import Session
from game.ui.input.events import key_of
from game.ui.toolkit.box import Box
from game.ui.toolkit.dialogs import Dialog
from game.ui.toolkit.focus import Ui
from game.ui.toolkit.screen import Command, Screen
from game.ui.toolkit.theme import BACK

if TYPE_CHECKING:
    from game.ui.screens.play import Play

ROW = 58
DEAF = 0.35  # seconds in which a bomb key that is still being hammered does not dismiss it


def _headline(session: Session) -> str:
    spec, winners = session.spec, session.match.winners()
    if not winners:
        return "Game over" if len(spec.seats) == 1 or spec.length.measured else "A draw"
    who = "You win" if spec.people == winners else f"{spec.seats[winners[0]].name} wins"
    if spec.wins == 1:
        return who
    return f"{who} the round" if session.champion is None else f"{who} the match"


class Result(Dialog):
    def __init__(self, play: "Play") -> None:
        self.play, spec = play, play.spec
        text, answers = "Saved." if spec.people and spec.kind != "practice" else "", self._ways_on()
        if play.save_trouble:
            # Saving closes this dialog, which then comes up again by itself.
            text, answers = f"Not saved. {play.save_trouble}", [Command("S", "Try saving again", play.save), *answers]
        super().__init__(play.window, _headline(play.session), text, answers)
        self.body_height = ROW * (1 if spec.length.measured else len(spec.seats)) + 8
        self.age = 0.0

    def _ways_on(self) -> list[Command]:
        play, spec, leave = self.play, self.play.spec, self.play.window.pop
        if spec.kind == "practice":
            return [Command("Esc", "Done with practice", leave), Command("R", "Practise again", play.next_game)]
        if spec.recorded and play.session.has_next:
            return [Command("N", "Next game", play.next_game), Command("Esc", "Stop for now", leave)]
        if spec.recorded:
            return [Command("Esc", "The set is complete", leave)]
        again = [Command("R", "Rematch" if len(spec.seats) > 1 else "Play again", play.next_game)]
        if spec.wins > 1 and play.session.champion is None:
            afresh = Command("R", "Start the match again", lambda: play.next_game(afresh=True))
            again = [Command("N", "Next round", play.next_game), afresh]
        return [*again, Command("W", "Watch the replay", self._watch), Command("Esc", "Leave", leave)]

    def opened(self) -> None:
        lost = self.play.spec.people and not set(self.play.session.match.winners()) & set(self.play.spec.people)
        self.window.play("lose" if lost else "win")

    def update(self, seconds: float) -> None:
        self.age += seconds

    def take(self, event: pygame.Event) -> bool:
        return self.age < DEAF and key_of(event) in ("Enter", "Space")

    def _watch(self) -> None:
        def build() -> Screen:
            from game.ui.screens.replay_screen import ReplayScreen

            return ReplayScreen(self.window, self.play.session.match.replay(), (self.play.spec.people or [0])[0])

        self.window.open("Opening the replay", build)

    def draw_body(self, ui: Ui, box: Box) -> None:
        session = self.play.session
        match, wins = session.match, session.wins
        ranked = sorted(range(len(wins)), key=lambda player: (-wins[player], -match.score(player)))
        for player in [0] if self.play.spec.length.measured else ranked:
            row = box.cut_top(ROW - 4, 4)
            self.play.stage.draw_card(
                ui.canvas, row, player, match.outcome(player).ending, (wins[player], self.play.spec.wins), BACK
            )
