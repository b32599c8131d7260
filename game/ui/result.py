"""The end of a game: who won, the scoreboard, and what comes next."""

from typing import TYPE_CHECKING

import pygame

from game.ui.box import Box
from game.ui.dialogs import Dialog
from game.ui.events import key_of
from game.ui.focus import Ui
from game.ui.screen import Command, Screen
from game.ui.theme import BACK

if TYPE_CHECKING:
    from game.ui.play import Play

ROW = 58
DEAF = 0.35  # seconds in which a bomb key that is still being hammered does not dismiss it


class Result(Dialog):
    def __init__(self, play: "Play") -> None:
        self.play, sitting, bout = play, play.sitting, play.bout
        match, winners = sitting.match, sitting.match.winners()
        mid_match = bout.wins > 1 and sitting.champion is None
        if winners:
            whose = "You win" if bout.people == winners else f"{match.setup.names[winners[0]]} wins"
            title = whose + (" the round" if mid_match else " the match" if bout.wins > 1 else "")
        else:
            title = "Game over" if len(bout.seats) == 1 or bout.length.measured else "A draw"
        answers = [Command("S", "Try saving again", self._save_again)] if play.save_trouble else []
        if bout.kind == "practice":
            answers += [
                Command("Enter", "Done with practice", play.window.pop),
                Command("R", "Practise again", play.next_game),
            ]
        elif bout.recorded:
            answers += [Command("N", "Next game", play.next_game)] if sitting.has_next else []
        elif mid_match:
            answers += [
                Command("N", "Next round", play.next_game),
                Command("R", "Start the match again", lambda: play.next_game(afresh=True)),
            ]
        else:
            answers += [Command("R", "Rematch" if len(bout.seats) > 1 else "Play again", play.next_game)]
        if not bout.recorded and bout.kind != "practice":
            answers.append(Command("W", "Watch the replay", self._watch))
        if bout.kind != "practice":
            leave = "Leave" if not bout.recorded else "Stop for now" if sitting.has_next else "The set is complete"
            answers.append(Command("Esc", leave, play.window.pop))
        else:
            answers[0] = answers[0]._replace(key="Esc")
        text = (
            f"Not saved. {play.save_trouble}"
            if play.save_trouble
            else "Saved."
            if bout.people and bout.kind != "practice"
            else ""
        )
        super().__init__(play.window, title, text, answers)
        self.body_height = ROW * (1 if bout.length.measured else len(bout.seats)) + 8
        self.age = 0.0

    def opened(self) -> None:
        lost = self.play.bout.people and not set(self.play.sitting.match.winners()) & set(self.play.bout.people)
        self.window.play("lose" if lost else "win")

    def update(self, seconds: float) -> None:
        self.age += seconds

    def take(self, event: pygame.Event) -> bool:
        return self.age < DEAF and key_of(event) in ("Enter", "Space")

    def _save_again(self) -> None:
        self.play.save()  # the result comes up again by itself

    def _watch(self) -> None:
        def build() -> Screen:
            from game.ui.replay_screen import ReplayScreen

            return ReplayScreen(self.window, self.play.sitting.match.replay(), (self.play.bout.people or [0])[0])

        self.window.open("Opening the replay", build)

    def draw_body(self, ui: Ui, box: Box) -> None:
        sitting = self.play.sitting
        match, wins = sitting.match, sitting.wins
        ranked = sorted(range(len(wins)), key=lambda player: (-wins[player], -match.score(player)))
        for player in [0] if self.play.bout.length.measured else ranked:
            row = box.cut_top(ROW - 4, 4)
            self.play.stage.draw_card(
                ui.canvas, row, player, match.outcome(player).ending, (wins[player], self.play.bout.wins), BACK
            )
