"""The end of a game: who won, the scoreboard, and what comes next."""

from typing import TYPE_CHECKING

import pygame

from game.sitting import Sitting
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


def _headline(sitting: Sitting) -> str:
    bout, winners = sitting.bout, sitting.match.winners()
    if not winners:
        return "Game over" if len(bout.seats) == 1 or bout.length.measured else "A draw"
    who = "You win" if bout.people == winners else f"{bout.seats[winners[0]].name} wins"
    if bout.wins == 1:
        return who
    return f"{who} the round" if sitting.champion is None else f"{who} the match"


class Result(Dialog):
    def __init__(self, play: "Play") -> None:
        self.play, bout = play, play.bout
        text, answers = "Saved." if bout.people and bout.kind != "practice" else "", self._ways_on()
        if play.save_trouble:
            # Saving closes this dialog, which then comes up again by itself.
            text, answers = f"Not saved. {play.save_trouble}", [Command("S", "Try saving again", play.save), *answers]
        super().__init__(play.window, _headline(play.sitting), text, answers)
        self.body_height = ROW * (1 if bout.length.measured else len(bout.seats)) + 8
        self.age = 0.0

    def _ways_on(self) -> list[Command]:
        play, bout, leave = self.play, self.play.bout, self.play.window.pop
        if bout.kind == "practice":
            return [Command("Esc", "Done with practice", leave), Command("R", "Practise again", play.next_game)]
        if bout.recorded and play.sitting.has_next:
            return [Command("N", "Next game", play.next_game), Command("Esc", "Stop for now", leave)]
        if bout.recorded:
            return [Command("Esc", "The set is complete", leave)]
        again = [Command("R", "Rematch" if len(bout.seats) > 1 else "Play again", play.next_game)]
        if bout.wins > 1 and play.sitting.champion is None:
            afresh = Command("R", "Start the match again", lambda: play.next_game(afresh=True))
            again = [Command("N", "Next round", play.next_game), afresh]
        return [*again, Command("W", "Watch the replay", self._watch), Command("Esc", "Leave", leave)]

    def opened(self) -> None:
        lost = self.play.bout.people and not set(self.play.sitting.match.winners()) & set(self.play.bout.people)
        self.window.play("lose" if lost else "win")

    def update(self, seconds: float) -> None:
        self.age += seconds

    def take(self, event: pygame.Event) -> bool:
        return self.age < DEAF and key_of(event) in ("Enter", "Space")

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
