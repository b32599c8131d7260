"""The screen on which people play."""

import contextlib
import dataclasses
from collections.abc import Callable

import pygame

from game.core.kernel import Array
from game.core.players import InspectablePlayer
from game.options.errors import UserError, explain
from game.options.formatting import signed
from game.scores.progress import personal_best
from game.scores.saving import Saver
from game.scores.store import RecordedSet, Scores
from game.session.match import Match
from game.session.replay import Replay
from game.session.session import Session, SessionSpec, how_to_play, warm_up
from game.session.turn_loop import Hooks, TurnLoop
from game.ui.board import policy_panels
from game.ui.board.controllers import Controllers
from game.ui.board.overlay import Overlay
from game.ui.board.policy_snapshot import PolicySnapshot, policy_snapshot
from game.ui.board.stage import Stage
from game.ui.board.strides import Strides
from game.ui.input.controls import describe_controls
from game.ui.screens import hud
from game.ui.screens.last_seconds import LastSeconds
from game.ui.screens.paused import Paused
from game.ui.screens.result import Result
from game.ui.toolkit.box import Box
from game.ui.toolkit.dialogs import confirm
from game.ui.toolkit.focus import Ui
from game.ui.toolkit.jobs import in_background
from game.ui.toolkit.screen import Command, Screen, header
from game.ui.toolkit.theme import BAD, GAP, MUTED, STRONG, WARN
from game.ui.window import Window, WindowScreen

CONTROLS_SHOWN = 12  # turns for which a person's card names their keys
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
        spec = self.spec
        self.stage = Stage(self.session.match)
        self.stage.abouts = [seat.about for seat in spec.seats]
        self.stage.hints = self.loop.turn_by_turn and not spec.length.measured
        self.best: int | None = None  # from before this game
        if len(spec.people) == 1:
            self.stage.featured, _ = self.session.match.place(self._first_person)
            self._look_up_best()
        self.strides = Strides(self.loop)
        self.save_trouble = ""
        self.snapshot: PolicySnapshot | None = None
        self.controllers.release_all()

    def _look_up_best(self) -> None:
        player = self._first_person
        if self.spec.kind == "casual":
            with contextlib.suppress(UserError, OSError):  # the result tells of it, when the game cannot be saved
                self.best = personal_best(Scores(), self.spec.seats[player].name, self.spec.conditions(player))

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
                commands.append(Command("R", "Rematch", self.next_game))
                if not self.loop.is_settled:
                    commands.append(Command("Enter", "Skip to the end", self.loop.skip_to_end))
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

    def _pause_answers(self) -> list[Command]:
        answers = [Command("Esc", "Go on", self.loop.resume)]
        if not self.spec.scored:
            answers.append(Command("R", "Start again", lambda: self.next_game(afresh=True)))
        return answers

    def interrupt(self) -> None:
        if self.loop.is_settled:
            return
        self.controllers.release_all()
        rules = how_to_play(self.spec.settings, self.spec.length.steps)
        answers = [*self._pause_answers(), Command("Q", "Leave", lambda: self._leave(self.window.pop))]
        self.window.push(Paused(self.window, rules, answers))

    def _leave(self, leave: Callable[[], None]) -> None:
        if not self.loop.people_playing:
            leave()
            return
        self.loop.resume()
        counts = self.spec.scored and self.session.match.turn
        warning = "It will count as a death at this point." if counts else "It will not be saved."
        confirm(self.window, "Leave this game?", warning, "Leave", leave)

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

    def _loser(self) -> int | None:
        """The person who was knocked out last, unless a person won."""
        winners = self.session.match.winners()
        if not set(winners).isdisjoint(self.spec.people):
            return None
        return max(self.loop.ended_at, key=self.loop.ended_at.__getitem__, default=None)

    def _watch_last_seconds(self, player: int) -> None:
        end = self.loop.ended_at[player]
        self.window.push(LastSeconds(self.window, self.stage, player, end, self.loop.pace, self._try_from))

    def _try_from(self, start: Match) -> None:
        spec = dataclasses.replace(self.spec, kind="takeover", start=start, wins=1, rung=None)
        self.window.open("Going back", lambda: GameScreen(self.window, spec, self._replay_screen))

    def _looks_back(self) -> list[Command]:
        """No key here is one that a person may still be hammering."""
        commands = [Command("V", "Watch the replay", self._watch_replay)]
        loser = self._loser()
        if loser is not None and not self.spec.length.measured:
            commands.insert(0, Command("F", "The last five seconds", lambda: self._watch_last_seconds(loser)))
        return commands

    def _answers(self) -> list[Command]:
        spec = self.spec
        leave = self.window.pop
        if spec.kind == "practice":
            return [Command("Esc", "Done with practice", leave), Command("R", "Practise again", self.next_game)]
        again = [Command("R", "Rematch" if len(spec.seats) > 1 else "Play again", self.next_game)]
        if spec.wins > 1 and self.session.champion is None:
            afresh = Command("R", "Start the match again", lambda: self.next_game(afresh=True))
            again = [Command("N", "Next round", self.next_game), afresh]
        return [*again, *self._looks_back(), Command("Esc", "Leave", leave)]

    def _result(self) -> Result:
        result = Result(self.window, self.session, self.stage, self._answers())
        score = self.session.match.score(self._first_person)
        news = []
        if (loser := self._loser()) is not None:
            who = f"{self.spec.seats[loser].name} · " if len(self.spec.people) > 1 else ""
            news.append(who + hud.cause_of_death(self.stage, loser))
        if self.best is not None and score > self.best:
            news.append(f"A new personal best: {signed(str(score))}")
        result.news = " · ".join(news)
        if self.save_trouble:
            result.text = f"Not saved. {self.save_trouble}"
            result.is_saved = False
            # Saving closes the result, which then comes up again by itself.
            result.answers.insert(0, Command("S", "Try saving again", self.save))
        elif self.spec.people and self.spec.kind != "practice":
            result.text = "Saved."
        return result

    def update(self, seconds: float) -> None:
        self.controllers.follow(self.stage, self.window.ui.pointer)
        self.stage.now += seconds
        self.loop.update(seconds)
        self.stage.glide = self.loop.progress
        self.strides.update(seconds)
        if not self.window.preferences.reduced_motion:
            self.stage.pose(self.strides.poses)
        if self.loop.result_is_due:
            self.window.push(self._result())
        self._update_heatmaps()

    def _update_heatmaps(self) -> None:
        match = self.session.match
        shown = self._shown_player()
        if self.snapshot is None and shown is not None and (match.playing(shown) or self.watched is not None):
            player = self.session.players[shown] if match.playing(shown) else None
            self.snapshot = policy_snapshot(match, shown, player)
        self.overlay.update(self.snapshot)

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

    def prompt(self, device: str) -> str:
        """Whose move is missing, or how the person went out."""
        spec = self.spec
        missing = self.loop.missing_orders()
        if len(spec.people) > 1:
            return f"Waiting for {hud.listed([spec.seats[player].name for player in missing])}" if missing else ""
        if not self.loop.waits_for_people:
            return hud.cause_of_death(self.stage, self._first_person) if spec.people else ""
        if "wait" in spec.settings.actions:  # for which a player's card has no room
            return f"Your move: {describe_controls(self.window.preferences, 0, ('wait',), True, device)}"
        return "Your move"

    def card_notes(self, device: str) -> list[str]:
        spec = self.spec
        notes = [""] * len(spec.seats)
        if len(spec.people) != 1:
            device = "keyboard"
        missing = self.loop.missing_orders()
        for person, player in enumerate(spec.people):
            if not self.session.match.playing(player):
                continue
            if missing and player not in missing:
                notes[player] = "Ready"
            elif self.session.match.turn < CONTROLS_SHOWN:
                notes[player] = describe_controls(self.window.preferences, person, spec.settings.actions, False, device)
        return notes

    def _draw_header(self, ui: Ui, box: Box) -> None:
        canvas = ui.canvas
        corner = header(canvas, box, *self._title(), keep=590)
        hud.draw_clock(canvas, corner, self.loop, self.stage)
        if self.best is not None:
            hud.draw_best(canvas, corner, self.best, self.session.match.score(self._first_person))
        words = [self.stage.alert(self._first_person), self.prompt(ui.device)]
        canvas.text(" · ".join(filter(None, words)), corner, STRONG, WARN if words[0] else MUTED, 1)

    def _draw_stage(self, ui: Ui, box: Box) -> None:
        notes = self.card_notes(ui.device)
        self.stage.draw_with_cards(ui.canvas, box, ui.calm, notes, self.session.wins, self.spec.wins)

    def _draw_name_tags(self, ui: Ui) -> None:
        missing = self.loop.missing_orders()
        for player in self.loop.people_playing:
            words = "You" if len(self.spec.people) == 1 else self.spec.seats[player].name
            if self.countdown <= 0 and self.spec.settings.steers:
                words += ": choose a direction" if player in missing else ": ready"
            hud.draw_name_tag(ui.canvas, self.stage, player, words)

    def draw(self, ui: Ui, box: Box) -> None:
        match = self.session.match
        self._draw_header(ui, box)
        side = box.cut_right(policy_panels.SIDE, GAP) if self.watched is not None else None
        shown_board, _ = match.place(self._shown_player() or 0)
        grid = self.overlay.draw(
            ui.canvas, box, self.stage, shown_board, self.snapshot, lambda room: self._draw_stage(ui, room)
        )
        if side and self.snapshot and self.watched is not None:
            who = f"{match.setup.names[self.watched]} (seat {self.watched + 1})"
            policy_panels.draw_beside(ui, side, self.snapshot, grid, who, match.settings.actions)
        if self.countdown > 0 or not match.turn:
            self._draw_name_tags(ui)
        if self.countdown > 0 and self.window.top is self:
            hud.draw_countdown(ui.canvas, self.stage, self._first_person, self.loop.count, self.accent)
