"""The screen on which people play."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import pygame

from game.core.players import InspectablePlayer
from game.core.settings import Settings
from game.options.errors import UserError, explain
from game.options.formatting import duration
from game.scores.protocol import PACES, TURN_BY_TURN
from game.scores.store import Scores
from game.session.session import Session, SessionSpec, quick_session, warm_up
from game.ui.board import policy_panels
from game.ui.board.controllers import Controllers
from game.ui.board.external_turns import ExternalTurns
from game.ui.board.overlay import Overlay
from game.ui.board.stage import Stage
from game.ui.input.controls import describe_controls
from game.ui.screens.result import Result
from game.ui.toolkit.box import Box
from game.ui.toolkit.canvas import Canvas
from game.ui.toolkit.dialogs import Dialog, confirm
from game.ui.toolkit.focus import Ui
from game.ui.toolkit.screen import Command, Screen, header
from game.ui.toolkit.theme import ACCENTS, BACK, BAD, GAP, LABEL, LOGO, MUTED, STRONG, TEXT, WARN
from game.ui.window import Window

COUNT = 0.6  # seconds for each number of the countdown
AFTERMATH = 0.9  # seconds from the last turn to the result
HURRY = 3  # times the pace, once no person is left playing


class Play(Screen):
    animated = True
    back_button = "Start"

    def __init__(self, window: Window, spec: SessionSpec) -> None:
        super().__init__(window)
        self.spec, self.accent = spec, ACCENTS[spec.settings.game]
        warm_up(spec.settings, [seat.player for seat in spec.seats])
        self.session = Session(spec, Scores())
        self.waits = spec.pace == TURN_BY_TURN
        self.controllers, self.external_turns = (
            Controllers(spec, window.preferences, self.waits),
            ExternalTurns(self.session.players),
        )
        self.overlay = Overlay()
        self.watched: int | None = None  # the player whose heatmaps are shown
        self._start()

    def _start(self) -> None:
        self.stage = Stage(self.session.match)
        self.countdown = 0.0 if self.waits else 3 * COUNT
        self.since_end, self.skipping, self.save_trouble = 0.0, False, ""
        self.snapshot: policy_panels.PolicySnapshot | None = None
        self.controllers.let_go()
        self.external_turns.ask(self.session.match)

    def next_game(self, afresh: bool = False) -> None:
        self.session.next_game(afresh)
        self._start()

    @property
    def people_playing(self) -> list[int]:
        return [player for player in self.spec.people if self.session.match.playing(player)]

    @property
    def expects_a_key(self) -> bool:
        """A snake may start right in front of a wall, so it always waits for its first direction."""
        match = self.session.match
        return bool(self.people_playing) and (self.waits or (match.settings.steers and not match.turn))

    def commands(self) -> list[Command]:
        commands = [Command("Esc", "Pause", self.interrupt)]
        if not self.spec.scored:
            commands += [Command("H", "Heatmaps", self._watch_next), self.overlay.command()]
            if not self.people_playing:
                commands += [
                    Command("R", "Rematch", self.next_game),
                    Command("Enter", "Skip to the end", lambda: setattr(self, "skipping", True)),
                ]
        return commands

    def _watch_next(self) -> None:
        """Bots first, since they have more to show."""
        order = sorted(
            range(len(self.spec.seats)),
            key=lambda player: not isinstance(self.session.players[player], InspectablePlayer),
        )
        cycle: list[int | None] = [*order, None]
        self.watched, self.snapshot = cycle[(cycle.index(self.watched) + 1) % len(cycle)], None

    def take(self, event: pygame.Event) -> bool:
        return bool(self.people_playing) and self.controllers.take(event, self.stage, self.window.ui.pointer)

    def interrupt(self) -> None:
        if self.session.match.over:
            return
        self.controllers.let_go()
        answers = [Command("Esc", "Go on", self._count_down)]
        if not self.spec.scored:
            answers.append(Command("R", "Start again", lambda: self.next_game(afresh=True)))
        answers.append(Command("Q", "Leave", self._leave))
        self.window.push(Dialog(self.window, "Paused", " ".join(self.spec.settings.how_to_play()), answers))

    def _count_down(self) -> None:
        self.countdown = 0.0 if self.waits else max(self.countdown, 2 * COUNT)

    def _leave(self) -> None:
        if self.spec.scored and self.session.match.turn:
            self._count_down()
            confirm(
                self.window, "Leave this game?", "It will count as a death at this point.", "Leave", self.window.pop
            )
        else:
            self.window.pop()

    def close(self) -> None:
        self.overlay.choose("")
        self.session.save(leaving=True)

    def save(self) -> None:
        try:
            self.session.save()
            self.save_trouble = ""
        except (UserError, OSError) as error:
            self.save_trouble = explain(error)

    def _turn(self) -> None:
        match, given = self.session.match, self.controllers.orders(self.stage)
        if self.external_turns.thinking or (self.expects_a_key and None in given.values()):
            return
        orders = {player: order for player, order in given.items() if order is not None} | self.external_turns.orders()
        try:
            self.session.begin()
        except (UserError, OSError):
            self.window.pop()  # a scored game that cannot be saved is not worth playing
            raise
        playing = self.people_playing
        for sound in self.stage.play_on_time(match.choices(self.session.players, orders)):
            if not self.skipping:
                self.window.play(sound)
        self.controllers.used()
        self.snapshot = None
        if match.over:
            self.session.count_win()
        if match.over or playing != self.people_playing:
            self.save()
        if complaint := self.external_turns.complaint():
            self.window.tell(complaint, BAD)
        self.external_turns.ask(match)

    def update(self, seconds: float) -> None:
        match = self.session.match
        hurry = HURRY if self.spec.people and not self.people_playing and not match.over else 1
        due = self.stage.advance(seconds, match.settings.pace * PACES[self.spec.pace] * hurry)
        self.controllers.follow(self.stage, self.window.ui.pointer)
        if self.countdown > 0:
            number, self.countdown = math.ceil(self.countdown / COUNT), self.countdown - seconds
            if math.ceil(self.countdown / COUNT) < number:
                self.window.play("count" if self.countdown > 0 else "go")
            self.controllers.keep_last_press()
        elif match.over:
            self.since_end += seconds
            if self.since_end >= AFTERMATH:
                self.window.push(Result(self))
        else:
            for _ in range(8 if self.skipping else due):
                if not match.over:
                    self._turn()
        shown = self._shown_player()
        if self.snapshot is None and shown is not None and (match.playing(shown) or self.watched is not None):
            self.snapshot = policy_panels.policy_snapshot(
                match, shown, self.session.players[shown] if match.playing(shown) else None
            )
        self.overlay.update(match.settings, self.snapshot)

    def _shown_player(self) -> int | None:
        if self.watched is not None or not self.overlay.kind:
            return self.watched
        inspectables = (
            index for index, player in enumerate(self.session.players) if isinstance(player, InspectablePlayer)
        )
        return next(filter(self.session.match.playing, inspectables), None)

    def _title(self) -> tuple[str, str]:
        spec, title = self.spec, self.spec.settings.title
        if spec.recorded:
            title = f"Game {self.session.number + 1} of {spec.recorded.size}"
        title = {"line": "Set your line", "practice": "Practice", "takeover": "Taken over"}.get(spec.kind, title)
        details = [spec.settings.variant(), *([spec.pace] if spec.pace != "normal" else [])]
        return title, " · ".join(details + ([f"first to {spec.wins}"] if spec.wins > 1 else []))

    def _clock(self) -> str:
        match = self.session.match
        if match.setup.length.steps:
            return f"{match.setup.length.steps - match.turn} steps left"
        return (
            f"turn {match.turn}" if self.waits else duration(match.turn / match.settings.pace / PACES[self.spec.pace])
        )

    def _prompt(self, device: str) -> str:
        """It names the control for waiting, for which a player's card has no room."""
        if self.expects_a_key and len(self.spec.people) == 1 and "wait" in self.spec.settings.actions:
            return f"Your move: {describe_controls(self.window.preferences, 0, ('wait',), True, device)}"
        return "Your move" if self.expects_a_key else ""

    def draw(self, ui: Ui, box: Box) -> None:
        canvas, match, spec = ui.canvas, self.session.match, self.spec
        corner = header(canvas, box, *self._title(), keep=380)
        corner.cut_right(max(canvas.text(self._clock(), corner, STRONG, TEXT, 1), 40), 20)
        alert = self.stage.alert(spec.people[0] if spec.people else 0)
        canvas.text(alert or self._prompt(ui.device), corner, STRONG, WARN if alert else MUTED, 1)
        side = box.cut_right(policy_panels.SIDE, GAP) if self.watched is not None else None
        notes, actions = [""] * len(spec.seats), spec.settings.actions
        device = ui.device if len(spec.people) == 1 else "keyboard"
        for person, player in enumerate(spec.people if match.turn < 12 else ()):
            notes[player] = describe_controls(self.window.preferences, person, actions, False, device)
        grid = self.overlay.draw(
            canvas,
            box,
            self.stage,
            match.place(self._shown_player() or 0)[0],
            self.snapshot,
            lambda room: self.stage.draw_with_cards(canvas, room, ui.calm, notes, self.session.wins, spec.wins),
        )
        if side and self.snapshot and self.watched is not None:
            who = f"{match.setup.names[self.watched]} (seat {self.watched + 1})"
            policy_panels.draw_beside(ui, side, self.snapshot, grid, who, actions)
        if self.countdown > 0 or not match.turn:
            self._draw_start(canvas)

    def _draw_start(self, canvas: Canvas) -> None:
        match, grids = self.session.match, self.stage.grids
        for player in self.people_playing:
            board, seat = match.place(player)
            x, y = int(match.batch.x[board, seat]), int(match.batch.y[board, seat])
            name = "You" if len(self.spec.people) == 1 else match.setup.names[player]
            if self.countdown <= 0 and match.settings.steers:
                name += ": choose a direction"
            cell = grids[board].cell(x, y + (1 if y == 0 else -1) * max(0.85, 24 / grids[board].tile))
            tag = cell.centred(min(canvas.width(name, LABEL), 200) + 14, 22)
            canvas.fill(tag, self.stage.scenes[board].colour(seat), 11)
            canvas.text(name, tag.inset(6, 0), LABEL, BACK, 0.5)
        if self.countdown > 0 and self.window.top is self:
            grid = grids[match.place((self.spec.people or [0])[0])[0]]
            across = 0.2 if match.settings.steers else 0.5  # clear of the snake
            spot = Box(*grid.box.at(across, 0.5), 0, 0).centred(100, 100)
            canvas.dot(spot.centre, 54, self.accent)
            canvas.dot(spot.centre, 50, BACK)
            canvas.text(str(math.ceil(self.countdown / COUNT)), spot, LOGO, TEXT, 0.5)


def quick_game(
    window: Window,
    kind: type[Settings],
    asked: Mapping[str, Any] | None = None,
    names: Sequence[str] | None = None,
    seed: int | None = None,
) -> Play:
    return Play(
        window, quick_session(window.services.registry, kind, asked or {}, names, window.preferences.name, seed)
    )
