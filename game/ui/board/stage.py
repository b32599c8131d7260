"""A match on show: its boards, gliding from one turn to the next, and its players' cards."""

import importlib
from collections.abc import Callable, Mapping, Sequence

from game.core.kernel import Array
from game.core.settings import Settings
from game.options.formatting import signed
from game.session.match import Match
from game.ui.board.layout import arrange
from game.ui.toolkit.box import Box
from game.ui.toolkit.canvas import Canvas
from game.ui.toolkit.grid import Grid
from game.ui.toolkit.scene import Hinting, Pose, Posed, Scene, Themed, Timed
from game.ui.toolkit.theme import FAINT, LINE, MUTED, PANEL, RADIUS, SMALL, STRONG, TEXT, TINY, TITLE, WARN, Colour

ABOUT_LINE = 15
CARD_LINES = 40  # the height of a card's name and details


def scene_for(settings: Settings, board: int) -> Scene:
    scene: Scene = importlib.import_module(f"game.{settings.game}.drawing").Scene(board)
    if isinstance(scene, Themed):
        scene.set_theme(settings)
    return scene


class Stage:
    def __init__(self, match: Match) -> None:
        self.scenes = [scene_for(match.settings, board) for board in range(match.setup.boards)]
        self.grids: dict[int, Grid] = {}  # where each board was last drawn
        self.tints: dict[int, Callable[[Canvas, Grid], None]] = {}  # by board; drawn between ground and pieces
        self.abouts: Sequence[str] = ()  # by player: a bot's style and aids
        self.featured: int | None = None  # the board to draw larger
        self.hints = False
        self.now = 0.0
        self.show(match)

    def show(self, match: Match) -> None:
        """Jumps to this position."""
        self.match = match
        self.before = match.batch.states.copy()
        self.glide = 1.0

    def play(self, actions: Array) -> set[str]:
        """Plays a turn, and returns its sounds."""
        self.before = self.match.batch.states.copy()
        self.glide = 0.0
        self.match.play(actions)
        boards = zip(self.scenes, self.before, self.match.batch.states, strict=True)
        return {sound for scene, before, after in boards for sound in scene.notice(before, after, self.now)}

    def advance(self, seconds: float, pace: float) -> bool:
        """Lets time pass at `pace` turns a second. Returns whether the next turn is due."""
        self.now += seconds
        self.glide = min(self.glide + seconds * pace, 1 + seconds * pace)
        return self.glide >= 1

    def play_on_time(self, actions: Array) -> set[str]:
        """Like `play`, but keeps the part of a frame by which the turn was late, so the pace is exact."""
        late = min(max(self.glide - 1, 0), 0.5)
        sounds = self.play(actions)
        self.glide = late
        return sounds

    def _drawn_glide(self, calm: bool) -> float:
        return 1 if calm else min(self.glide, 1)

    def draw_ground(self, canvas: Canvas, box: Box, calm: bool = False, board: int = 0) -> Grid:
        after = self.match.batch.states[board]
        grid = Grid.within(canvas, box.inset(4), int(after["width"]), int(after["height"]))
        self.grids[board] = grid
        canvas.outline(grid.box.inset(-3), LINE, 3.5)
        self.scenes[board].draw_ground(canvas, grid, self.before[board], after, self._drawn_glide(calm))
        return grid

    def draw(self, canvas: Canvas, box: Box, calm: bool = False, board: int = 0) -> None:
        scene = self.scenes[board]
        after = self.match.batch.states[board]
        grid = self.draw_ground(canvas, box, calm, board)
        if tint := self.tints.get(board):
            tint(canvas, grid)
        scene.draw(canvas, grid, self.before[board], after, self._drawn_glide(calm), self.now, calm)
        if self.hints and isinstance(scene, Hinting):
            scene.draw_hints(canvas, grid, after)

    def pose(self, poses: Mapping[int, Pose]) -> None:
        """Draws these players here, and not where their glide would put them."""
        for player, pose in poses.items():
            board, seat = self.match.place(player)
            scene = self.scenes[board]
            if isinstance(scene, Posed):
                scene.poses[seat] = pose

    def colour(self, player: int) -> Colour:
        board, seat = self.match.place(player)
        return self.scenes[board].colour(seat)

    def draw_portrait(self, canvas: Canvas, box: Box, player: int) -> None:
        board, seat = self.match.place(player)
        self.scenes[board].draw_portrait(canvas, box, seat)

    def deadline(self) -> int:
        """The turn that the clock counts down to; 0 for none."""
        scene = self.scenes[0]
        of_rules = scene.deadline(self.match.batch.states[0]) if isinstance(scene, Timed) else 0
        return self.match.setup.length.steps or of_rules

    def alert(self, player: int = 0) -> str:
        board, _ = self.match.place(player)
        return self.scenes[board].alert(self.match.batch.states[board])

    def draw_card(
        self,
        canvas: Canvas,
        box: Box,
        player: int,
        note: str = "",
        wins: tuple[int, int] = (0, 0),
        ground: Colour = PANEL,
    ) -> None:
        """`wins` is the rounds won, and the number needed."""
        match = self.match
        board, seat = match.place(player)
        scene = self.scenes[board]
        out = not match.playing(player) and player not in match.winners()
        canvas.fill(box, ground, RADIUS)
        inside = self._draw_about(canvas, box.inset(10, 0), player).centred(box.w - 20, CARD_LINES)
        scene.draw_portrait(canvas, inside.cut_left(38, 8), seat)
        top, bottom = inside.rows(1.15, 1, gap=0)
        score = signed(str(match.score(player)))
        top.cut_right(canvas.text(score, top, TITLE._replace(size=20), FAINT if out else TEXT, 1), 8)
        canvas.text(match.setup.names[player], top, STRONG, FAINT if out else scene.colour(seat))
        won, needed = wins
        if needed > 1:
            for number in reversed(range(needed)):
                canvas.dot(bottom.cut_right(10, 2).centre, 4, WARN if number < won else LINE)
        words = note or (match.outcome(player).ending if out else scene.details(match.batch.states[board], seat))
        canvas.text(words, bottom, SMALL, MUTED)

    def _draw_about(self, canvas: Canvas, box: Box, player: int) -> Box:
        """In as many lines as the card has room for. Returns the room that is left."""
        about = self.abouts[player] if self.abouts else ""
        lines = canvas.lines(about, box.w, TINY)[: max(int((box.h - CARD_LINES - 10) // ABOUT_LINE), 0)]
        if lines:
            room = box.cut_bottom(len(lines) * ABOUT_LINE + 7)
            for line in lines:
                canvas.text(line, room.cut_top(ABOUT_LINE), TINY, MUTED)
        return box

    def draw_with_cards(
        self,
        canvas: Canvas,
        box: Box,
        calm: bool = False,
        notes: Sequence[str] = (),
        wins: Sequence[int] = (),
        needed: int = 0,
    ) -> None:
        batch = self.match.batch
        aspect = int(batch.states["width"][0]) / int(batch.states["height"][0])
        for board, place in enumerate(arrange(box, aspect, batch.seats, len(self.scenes), self.featured)):
            for player, card in enumerate(place.cards, board * batch.seats):
                note = notes[player] if notes else ""
                won = wins[player] if wins else 0
                self.draw_card(canvas, card, player, note, (won, needed))
            self.draw(canvas, place.board, calm, board)
