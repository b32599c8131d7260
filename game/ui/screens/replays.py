"""The list of saved games."""

import functools

from game.options.formatting import date_of, signed
from game.scores.store import SavedGame, Scores
from game.ui.screens.replay_screen import ReplayScreen
from game.ui.toolkit import widgets
from game.ui.toolkit.box import Box
from game.ui.toolkit.focus import Spot, Ui
from game.ui.toolkit.screen import header
from game.ui.toolkit.theme import BODY, FAINT, MUTED, SMALL, STRONG, TEXT
from game.ui.window import Window, WindowScreen

PAGE = 100
ABOUT = "Every game that a person finishes is kept. Drop a replay file on the window to open it."


def watch_saved_game(window: Window, game: SavedGame) -> None:
    window.open("Opening the replay", lambda: ReplayScreen(window, Scores().replay(game.id), game.player))


class Replays(WindowScreen):
    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self.scores = Scores()
        self.uncover()

    def uncover(self) -> None:
        self.total = self.scores.count()
        self.games = self.scores.recent(PAGE)

    def update(self, seconds: float) -> None:
        scroll = self.focus.scrolls.get("games")
        if scroll and len(self.games) < min(scroll.first + PAGE // 2, self.total):
            self.games += self.scores.recent(PAGE, len(self.games))

    def draw(self, ui: Ui, box: Box) -> None:
        canvas = ui.canvas
        header(canvas, box, "Replays", ABOUT)
        room = widgets.panel(canvas, box).inset(0, 4)
        if not self.games:
            widgets.notice(canvas, room, "No games yet", "Go back and play one. It will be here when it ends.")
        for index, row in widgets.rows(ui, room, "games", len(self.games), 52):
            game = self.games[index]
            widgets.plate(ui, Spot(game.id, row, functools.partial(watch_saved_game, self.window, game)))
            who, what, ending, score = row.inset(14, 6).columns(2, 5.5, 1.5, 0.8)
            name, date = who.rows(1, 1, gap=0)
            canvas.text(game.person.label, name, STRONG, game.conditions.settings.accent)
            canvas.text(f"{date_of(game.started)} · {game.kind}", date, SMALL, FAINT)
            canvas.text(str(game.conditions), what, BODY, MUTED)
            canvas.text(game.ending or "unfinished", ending, BODY, MUTED)
            canvas.text("" if game.score is None else signed(str(game.score)), score, STRONG, TEXT, 1)
