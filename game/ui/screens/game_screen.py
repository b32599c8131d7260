"""The screen on which people play."""

from collections.abc import Callable

import pygame

from game.core.kernel import Array
from game.core.players import InspectablePlayer
from game.options.errors import UserError, explain
from game.options.formatting import duration
from game.scores.saving import Saver
from game.scores.store import RecordedSet, Scores
from game.session.replay import Replay
from game.session.session import Session, SessionSpec, warm_up
from game.session.turn_loop import Hooks, TurnLoop
from game.ui.board import policy_panels
from game.ui.board.controllers import Controllers
from game.ui.board.overlay import Overlay
from game.ui.board.stage import Stage
from game.ui.input.controls import describe_controls
from game.ui.screens.result import Result, ResultActions
from game.ui.toolkit.box import Box
from game.ui.toolkit.canvas import Canvas
from game.ui.toolkit.dialogs import Dialog, confirm
from game.ui.toolkit.focus import Ui
from game.ui.toolkit.jobs import in_background
from game.ui.toolkit.screen import Command, Screen, header
from game.ui.toolkit.theme import BACK, BAD, GAP, LABEL, LOGO, MUTED, STRONG, TEXT, WARN
from game.ui.window import Window, WindowScreen

CONTROLS_SHOWN = 12  # turns for which a person's card names their keys
COUNTDOWN_RADIUS = 54
TITLES = {"line": "Set your line", "practice": "Practice", "takeover": "Taken over"}


class GameScreen(WindowScreen):
    """It is handed the screen for its replays, since that screen opens this one in turn, for a takeover."""

    animated = True
    back_button = "Start"

    def __init__(
        self,
        window: Window,
        spec: SessionSpec,
        replay_screen: Callable[[Window, Replay, int], Screen],
        recorded: RecordedSet | None = None,
    ) -> None:
        super().__init__(window)
        self.spec = spec
        self.accent = spec.settings.accent
        self._replay_screen = replay_screen
        warm_up(spec.settings, [seat.player for seat in spec.seats])
        self.session = Session(spec)
        self.saver = Saver(self.session, Scores(), recorded)
        hooks = Hooks(
            play_turn=self._play_turn,
            counted_down=lambda number: window.play("count" if number else "go"),
            game_ended=self.save,
            bot_complained=lambda complaint: window.tell(complaint, BAD),
        )
        self.loop = TurnLoop(self.session, hooks, in_background)
        self.controllers = Controllers(self.loop, window.preferences)
        self.overlay = Overlay()
        self.watched: int | None = None  # the player whose heatmaps are shown
        self._show_new_game()

    def _show_new_game(self) -> None:
        self.stage = Stage(self.session.match)
        self.save_trouble = ""
        self.snapshot: policy_panels.PolicySnapshot | None = None
        self.controllers.release_all()

    def next_game(self, afresh: bool = False) -> None:
        self.loop.next_game(afresh)
        self._show_new_game()

    @property
    def countdown(self) -> float:
        """Seconds until the game goes on."""
        return self.loop.countdown

    @countdown.setter
    def countdown(self, seconds: float) -> None:
        self.loop.countdown = seconds

    @property
    def _first_person(self) -> int:
        """Or the first player, when only bots play."""
        return self.spec.people[0] if self.spec.people else 0

    def commands(self) -> list[Command]:
        commands = [Command("Esc", "Pause", self.interrupt)]
        if not self.spec.scored:
            commands += [Command("H", "Heatmaps", self._watch_next), self.overlay.command()]
            if not self.loop.people_playing:
                commands += [
                    Command("R", "Rematch", self.next_game),
                    Command("Enter", "Skip to the end", self.loop.skip_to_end),
                ]
        return commands

    def _watch_next(self) -> None:
        """Bots first, since they have more to show."""
        order = sorted(
            range(len(self.spec.seats)),
            key=lambda player: not isinstance(self.session.players[player], InspectablePlayer),
        )
        cycle: list[int | None] = [*order, None]
        self.watched = cycle[(cycle.index(self.watched) + 1) % len(cycle)]
        self.snapshot = None

    def take(self, event: pygame.Event) -> bool:
        return bool(self.loop.people_playing) and self.controllers.take(event, self.stage, self.window.ui.pointer)

    def interrupt(self) -> None:
        if self.session.match.over:
            return
        self.controllers.release_all()
        answers = [Command("Esc", "Go on", self.loop.resume)]
        if not self.spec.scored:
            answers.append(Command("R", "Start again", lambda: self.next_game(afresh=True)))
        answers.append(Command("Q", "Leave", self._leave))
        self.window.push(Dialog(self.window, "Paused", " ".join(self.spec.settings.how_to_play()), answers))

    def _leave(self) -> None:
        if self.spec.scored and self.session.match.turn:
            self.loop.resume()
            confirm(
                self.window, "Leave this game?", "It will count as a death at this point.", "Leave", self.window.pop
            )
        else:
            self.window.pop()

    def close(self) -> None:
        self.overlay.choose("")
        self.saver.save(leaving=True)

    def save(self) -> None:
        try:
            self.saver.save()
            self.save_trouble = ""
        except (UserError, OSError) as error:
            self.save_trouble = explain(error)

    def _play_turn(self, actions: Array) -> None:
        try:
            self.saver.begin()
        except (UserError, OSError):
            self.window.pop()  # a scored game that cannot be saved is not worth playing
            raise
        sounds = self.stage.play(actions)
        self.snapshot = None
        if not self.loop.skipping:
            for sound in sounds:
                self.window.play(sound)

    def _watch_replay(self) -> None:
        replay = self.session.match.replay()
        self.window.open("Opening the replay", lambda: self._replay_screen(self.window, replay, self._first_person))

    def update(self, seconds: float) -> None:
        self.controllers.follow(self.stage, self.window.ui.pointer)
        self.stage.now += seconds
        self.loop.update(seconds)
        self.stage.glide = self.loop.progress
        if self.loop.result_is_due:
            actions = ResultActions(self.next_game, self.save, self._watch_replay)
            self.window.push(Result(self.window, self.session, self.stage, actions, self.save_trouble))
        self._update_heatmaps()

    def _update_heatmaps(self) -> None:
        match = self.session.match
        shown = self._shown_player()
        if self.snapshot is None and shown is not None and (match.playing(shown) or self.watched is not None):
            player = self.session.players[shown] if match.playing(shown) else None
            self.snapshot = policy_panels.policy_snapshot(match, shown, player)
        self.overlay.update(match.settings, self.snapshot)

    def _shown_player(self) -> int | None:
        if self.watched is not None or not self.overlay.kind:
            return self.watched
        for index, player in enumerate(self.session.players):
            if isinstance(player, InspectablePlayer) and self.session.match.playing(index):
                return index
        return None

    def _title(self) -> tuple[str, str]:
        spec = self.spec
        title = TITLES.get(spec.kind, spec.settings.title)
        if spec.set_seeds:
            title = f"Game {self.session.number + 1} of {len(spec.set_seeds)}"
        details = [spec.settings.variant()]
        if spec.pace != "normal":
            details.append(spec.pace)
        if spec.wins > 1:
            details.append(f"first to {spec.wins}")
        return title, " · ".join(details)

    def _clock(self) -> str:
        match = self.session.match
        if match.setup.length.steps:
            return f"{match.setup.length.steps - match.turn} steps left"
        if self.loop.turn_by_turn:
            return f"turn {match.turn}"
        return duration(match.turn / self.loop.pace)

    def _prompt(self, device: str) -> str:
        """It names the control for waiting, for which a player's card has no room."""
        if not self.loop.waits_for_people:
            return ""
        if len(self.spec.people) == 1 and "wait" in self.spec.settings.actions:
            return f"Your move: {describe_controls(self.window.preferences, 0, ('wait',), True, device)}"
        return "Your move"

    def _card_notes(self, device: str) -> list[str]:
        spec = self.spec
        notes = [""] * len(spec.seats)
        if len(spec.people) != 1:
            device = "keyboard"
        if self.session.match.turn < CONTROLS_SHOWN:
            for person, player in enumerate(spec.people):
                notes[player] = describe_controls(self.window.preferences, person, spec.settings.actions, False, device)
        return notes

    def draw(self, ui: Ui, box: Box) -> None:
        canvas = ui.canvas
        match = self.session.match
        corner = header(canvas, box, *self._title(), keep=380)
        clock_width = canvas.text(self._clock(), corner, STRONG, TEXT, 1)
        corner.cut_right(max(clock_width, 40), 20)
        alert = self.stage.alert(self._first_person)
        canvas.text(alert or self._prompt(ui.device), corner, STRONG, WARN if alert else MUTED, 1)
        side = box.cut_right(policy_panels.SIDE, GAP) if self.watched is not None else None
        notes = self._card_notes(ui.device)
        shown_board, _ = match.place(self._shown_player() or 0)
        grid = self.overlay.draw(
            canvas,
            box,
            self.stage,
            shown_board,
            self.snapshot,
            lambda room: self.stage.draw_with_cards(canvas, room, ui.calm, notes, self.session.wins, self.spec.wins),
        )
        if side and self.snapshot and self.watched is not None:
            who = f"{match.setup.names[self.watched]} (seat {self.watched + 1})"
            policy_panels.draw_beside(ui, side, self.snapshot, grid, who, match.settings.actions)
        if self.countdown > 0 or not match.turn:
            for player in self.loop.people_playing:
                self._draw_name_tag(canvas, player)
        if self.countdown > 0 and self.window.top is self:
            self._draw_countdown(canvas)

    def _draw_name_tag(self, canvas: Canvas, player: int) -> None:
        match = self.session.match
        board, seat = match.place(player)
        grid = self.stage.grids[board]
        name = "You" if len(self.spec.people) == 1 else match.setup.names[player]
        if self.countdown <= 0 and match.settings.steers:
            name += ": choose a direction"
        x, y = match.position(player)
        offset = max(0.85, 24 / grid.tile)  # tiles
        cell = grid.cell(x, y + offset if y == 0 else y - offset)
        tag = cell.centred(min(canvas.width(name, LABEL), 200) + 14, 22)
        canvas.fill(tag, self.stage.scenes[board].colour(seat), 11)
        canvas.text(name, tag.inset(6, 0), LABEL, BACK, 0.5)

    def _draw_countdown(self, canvas: Canvas) -> None:
        """In the middle of the board, unless it would hide the person there."""
        match = self.session.match
        board, _ = match.place(self._first_person)
        grid = self.stage.grids[board]
        centre = grid.box.centre
        if grid.cell(*match.position(self._first_person)).inset(-COUNTDOWN_RADIUS - grid.tile).has(centre):
            centre = grid.box.at(0.2, 0.5)
        canvas.dot(centre, COUNTDOWN_RADIUS, self.accent)
        canvas.dot(centre, COUNTDOWN_RADIUS - 4, BACK)
        canvas.text(str(self.loop.count), Box(*centre, 0, 0).centred(100, 100), LOGO, TEXT, 0.5)
