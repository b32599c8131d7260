"""A game again, with the heatmaps and a bot's opinion of each move."""

from collections.abc import Sequence
from concurrent.futures import Future

from game.core.kernel import Array
from game.core.players import InspectablePlayer, Player
from game.session.conditions import describe_settings
from game.session.ladder import strongest
from game.session.replay import SUFFIX, Replay
from game.session.rerunning import ReplayCursor
from game.session.seating import bot_seat
from game.session.session import Seat, SessionSpec, warm_up
from game.storage.folders import export_path
from game.ui.board import overlay_values, policy_panels
from game.ui.board.overlay import Overlay
from game.ui.board.policy_snapshot import PolicySnapshot, policy_snapshot
from game.ui.board.stage import Stage
from game.ui.board.video import export_video
from game.ui.screens.game_screen import GameScreen
from game.ui.toolkit import widgets
from game.ui.toolkit.box import Box
from game.ui.toolkit.dialogs import choose_from
from game.ui.toolkit.focus import Ui
from game.ui.toolkit.jobs import Meter
from game.ui.toolkit.screen import Command, header
from game.ui.toolkit.theme import BAD, GAP, MUTED, SMALL
from game.ui.toolkit.transport import Transport
from game.ui.window import Window, WindowScreen

FORMATS = {"A replay file": SUFFIX, "MP4 video": ".mp4", "GIF animation": ".gif"}


class ReplayScreen(WindowScreen):
    animated = True

    def __init__(self, window: Window, replay: Replay, player: int = 0) -> None:
        super().__init__(window)
        self.replay = replay
        self.settings = replay.setup.settings
        self.player = player
        self.accent = self.settings.accent
        warm_up(self.settings, [])
        self.cursor = ReplayCursor(replay)
        self.cursor.seek(self.cursor.turns)  # lays the keyframes, so that scrubbing is instant
        self.stage = Stage(self.cursor.seek(0))
        self.transport = Transport()
        self.overlay = Overlay()
        self.snapshot: PolicySnapshot | None = None
        self.regrets: Future[Array] | None = None
        self.disagreements: Sequence[int] = ()
        registry = window.services.registry
        known = registry.names(self.settings)  # only these are looked up: a name in a replay must never open a file
        self.stage.abouts = [
            registry.about(name, self.settings) if name in known else "" for name in replay.setup.names
        ]
        self.stage.featured, _ = self.cursor.match.place(player)
        if critic := strongest(registry, self.settings):
            self._set_critic(*self._load_critic(critic))
        else:
            self._set_critic("", None)

    def _load_critic(self, name: str) -> tuple[str, Player | None]:
        critic = self.window.services.registry.load(name, self.settings)
        warm_up(self.settings, [critic])
        return name, critic

    def _set_critic(self, name: str, critic: Player | None) -> None:
        self.critic_name = name
        self.critic_about = self.window.services.registry.about(name, self.settings) if name else ""
        self.critic = critic
        self.snapshot = None
        self.disagreements = ()
        asked = self._asked = object()
        if isinstance(critic, InspectablePlayer):
            self.regrets = self.window.prepare(
                lambda: overlay_values.regrets(self.replay, self.player, critic, lambda: self._asked is asked)
            )

    def close(self) -> None:
        self._asked = None
        self.overlay.choose("")

    @property
    def _has_other_seats(self) -> bool:
        return len(self.replay.setup.names) > 1

    def commands(self) -> list[Command]:
        seats = [Command("S", "Next seat", self._next_seat)] if self._has_other_seats else []
        return [
            *self.transport.commands(self._step),
            Command(",", "Back a step", lambda: self.seek(self.cursor.match.turn - 1)),
            Command("D", "Next disagreement", self._next_disagreement),
            Command("T", "Take over", self._take_over),
            self.overlay.command(),
            Command("B", "Whose opinion", self._ask_critic),
            *seats,
            Command("E", "Save or export", self._ask_export),
            *super().commands(),
        ]

    def _step(self) -> None:
        if self.cursor.match.turn < self.cursor.turns:
            for sound in self.stage.play_on_time(self.replay.actions[self.cursor.match.turn]):
                if self.transport.speed <= 2:
                    self.window.play(sound)
            self.snapshot = None

    def seek(self, turn: int) -> None:
        self.stage.show(self.cursor.seek(turn))
        self.transport.paused = True
        self.snapshot = None

    def _next_disagreement(self) -> None:
        if self.disagreements:
            later = [turn for turn in self.disagreements if turn > self.cursor.match.turn]
            self.seek((later or self.disagreements)[0])

    def _next_seat(self) -> None:
        self.player = (self.player + 1) % len(self.replay.setup.names)
        self.stage.featured, _ = self.cursor.match.place(self.player)
        self._set_critic(self.critic_name, self.critic)

    def _ask_critic(self) -> None:
        def choose(name: str) -> None:
            self.window.wait_for(
                f"Loading {name}", lambda: self._load_critic(name), lambda found: self._set_critic(*found)
            )

        bots = [
            name for name in self.window.services.registry.names(self.settings) if name not in self.settings.scripts
        ]
        choose_from(self.window, "Whose opinion?", {name: name for name in bots}, choose)

    def _take_over(self) -> None:
        start = self.cursor.match.copy()
        registry = self.window.services.registry
        setup = self.replay.setup
        if start.over or not start.playing(self.player):
            self.window.tell("That seat's game is over by now. Go back to an earlier turn.")
            return

        def build() -> GameScreen:
            # Only listed players are loaded: a name in a replay must never make a file run.
            known = registry.names(self.settings)
            names = [name if name in known else "scripted" for name in setup.names]
            seats = [bot_seat(registry, name, self.settings) for name in names]
            seats[self.player] = Seat(self.window.preferences.name)
            spec = SessionSpec(self.settings, tuple(seats), kind="takeover", length=setup.length, start=start)
            return GameScreen(self.window, spec, ReplayScreen)

        self.transport.paused = True
        self.window.open("Taking over", build)

    def _ask_export(self) -> None:
        def save(suffix: str) -> None:
            path = export_path(f"{self.settings.game} {self.replay.setup.names[self.player]}", suffix)
            meter = Meter()

            def write() -> None:
                if suffix == SUFFIX:
                    self.replay.save(path)
                else:
                    export_video(self.replay, path, meter.report)

            self.window.wait_for(f"Writing {path.name}", write, lambda _: self.window.tell(f"Saved {path}"), meter)

        choose_from(self.window, "Save as", FORMATS, save)

    def update(self, seconds: float) -> None:
        match = self.cursor.match
        self.stage.advance(seconds, self.settings.pace * self.transport.speed)
        for _ in range(self.transport.turns_due(self.stage.glide)):
            self._step()
        if self.snapshot is None:
            critic = self.critic if match.playing(self.player) else None
            self.snapshot = policy_snapshot(match, self.player, critic)
        if self.regrets and self.regrets.done():
            job = self.regrets
            self.regrets = None
            self.disagreements = overlay_values.worst_moments(job.result())
        self.overlay.update(self.snapshot)

    def draw(self, ui: Ui, box: Box) -> None:
        canvas = ui.canvas
        match = self.cursor.match
        turns = max(self.cursor.turns, 1)
        name = match.setup.names[self.player]
        about = describe_settings(self.settings)
        if self._has_other_seats:
            about += f" · following {name} in seat {self.player + 1}"
        header(canvas, box, "Replay", about)
        bar = box.cut_bottom(34, 6)
        canvas.text(f"turn {match.turn:,} of {self.cursor.turns:,}", bar.cut_left(140), SMALL, MUTED)
        if self.disagreements:
            bar.cut_right(canvas.text(f"▼ {self.critic_name} disagrees most", bar, SMALL, BAD, 1), 14)
        widgets.slider(
            ui,
            bar.inset(10, 0),
            "turn",
            match.turn / turns,
            lambda share: self.seek(round(share * turns)),
            lambda step: self.seek(match.turn + step * max(turns // 100, 1)),
            [turn / turns for turn in self.disagreements],
        )
        side = box.cut_right(policy_panels.SIDE, GAP)
        if self.critic_about:
            opinion = f"The opinion is {self.critic_name}'s ({self.critic_about})."
            canvas.text(opinion, box.cut_bottom(18), SMALL, MUTED)
        grid = self.overlay.draw(
            canvas,
            box,
            self.stage,
            match.place(self.player)[0],
            self.snapshot,
            lambda room: self.stage.draw_with_cards(canvas, room, ui.calm),
        )
        if self.snapshot:
            made = int(self.replay.actions[match.turn, self.player]) if match.turn < self.cursor.turns else None
            whose = self.critic_name if self.snapshot.output else name
            policy_panels.draw_beside(ui, side, self.snapshot, grid, whose, self.settings.actions, made)
