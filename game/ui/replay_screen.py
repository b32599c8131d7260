"""A game again, with the heatmaps and a bot's opinion of each move."""

from collections.abc import Sequence
from concurrent.futures import Future

from game import overlays
from game.files import export_path
from game.kernel import Array
from game.match import Tape
from game.players import Player, Thinker
from game.replay import SUFFIX, Replay
from game.sitting import Bout, Seat, warm_up
from game.ui import mind, widgets
from game.ui.box import Box
from game.ui.dialogs import choose_from
from game.ui.focus import Ui
from game.ui.jobs import Meter
from game.ui.lens import Lens
from game.ui.play import Play
from game.ui.screen import Command, Screen, header
from game.ui.stage import Stage
from game.ui.theme import ACCENTS, GAP, MUTED, SMALL
from game.ui.transport import Transport
from game.ui.video import export_video
from game.ui.window import Window

FORMATS = {"A replay file": SUFFIX, "MP4 video": ".mp4", "GIF animation": ".gif"}


class ReplayScreen(Screen):
    animated = True

    def __init__(self, window: Window, replay: Replay, player: int = 0) -> None:
        super().__init__(window)
        self.replay, self.settings, self.player = replay, replay.setup.settings, player
        self.accent = ACCENTS[self.settings.game]
        warm_up(self.settings, [])
        self.tape = Tape(replay)
        self.tape.seek(self.tape.turns)  # lays the keyframes, so that scrubbing is instant
        self.stage, self.transport, self.lens = Stage(self.tape.seek(0)), Transport(), Lens()
        self.reading: mind.Reading | None = None
        self.regrets: Future[Array] | None = None
        self.moments: Sequence[int] = ()
        shipped = window.services.roster.shipped(self.settings)
        self._consult(*self._load_critic(shipped[-1]) if shipped else ("", None))

    def _load_critic(self, name: str) -> tuple[str, Player | None]:
        critic = self.window.services.roster.load(name, self.settings)
        warm_up(self.settings, [critic])
        return name, critic

    def _consult(self, name: str, critic: Player | None) -> None:
        self.critic_name, self.critic, self.reading, self.moments = name, critic, None, ()
        asked = self._asked = object()
        if isinstance(critic, Thinker):
            self.regrets = self.window.prepare(
                lambda: overlays.regrets(self.replay, self.player, critic, lambda: self._asked is asked)
            )

    def close(self) -> None:
        self._asked = None
        self.lens.choose("")

    def commands(self) -> list[Command]:
        return [
            *self.transport.commands(self._step),
            Command(",", "Back a step", lambda: self.seek(self.tape.match.turn - 1)),
            Command("D", "Next disagreement", self._next_moment),
            Command("T", "Take over", self._take_over),
            self.lens.command(),
            Command("B", "Whose opinion", self._ask_critic),
            Command("S", "Next seat", self._next_seat),
            Command("E", "Save or export", self._ask_export),
            *super().commands(),
        ]

    def _step(self) -> None:
        if self.tape.match.turn < self.tape.turns:
            for sound in self.stage.play_on_time(self.replay.actions[self.tape.match.turn]):
                if self.transport.speed <= 2:
                    self.window.play(sound)
            self.reading = None

    def seek(self, turn: int) -> None:
        self.stage.show(self.tape.seek(turn))
        self.transport.paused, self.reading = True, None

    def _next_moment(self) -> None:
        if self.moments:
            self.seek(next((turn for turn in self.moments if turn > self.tape.match.turn), self.moments[0]))

    def _next_seat(self) -> None:
        self.player = (self.player + 1) % len(self.replay.setup.names)
        self._consult(self.critic_name, self.critic)

    def _ask_critic(self) -> None:
        def choose(name: str) -> None:
            self.window.wait_for(
                f"Loading {name}", lambda: self._load_critic(name), lambda found: self._consult(*found)
            )

        bots = [name for name in self.window.services.roster.names(self.settings) if name not in self.settings.scripts]
        choose_from(self.window, "Whose opinion?", {name: name for name in bots}, choose)

    def _take_over(self) -> None:
        start, roster, setup = self.tape.match.copy(), self.window.services.roster, self.replay.setup
        if start.over or not start.playing(self.player):
            self.window.tell("That seat's game is over by now. Go back to an earlier turn.")
            return

        def build() -> Play:
            # Only listed players are loaded: a name in a replay must never make a file run.
            known = roster.names(self.settings)
            names = [name if name in known else "scripted" for name in setup.names]
            seats = [Seat(name, roster.load(name, self.settings)) for name in names]
            seats[self.player] = Seat(self.window.preferences.name)
            return Play(
                self.window, Bout(self.settings, tuple(seats), kind="takeover", length=setup.length, start=start)
            )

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
        match = self.tape.match
        self.stage.advance(seconds, self.settings.pace * self.transport.speed)
        for _ in range(self.transport.turns_due(self.stage.glide)):
            self._step()
        if self.reading is None:
            self.reading = mind.read_mind(match, self.player, self.critic if match.playing(self.player) else None)
        if self.regrets and self.regrets.done():
            job, self.regrets = self.regrets, None
            self.moments = overlays.worst_moments(job.result())
        self.lens.update(self.settings, self.reading)

    def draw(self, ui: Ui, box: Box) -> None:
        canvas, match, turns = ui.canvas, self.tape.match, max(self.tape.turns, 1)
        name = match.setup.names[self.player]
        header(canvas, box, "Replay", f"{self.settings} · following {name} in seat {self.player + 1}")
        bar = box.cut_bottom(34, 6)
        canvas.text(f"turn {match.turn:,} of {self.tape.turns:,}", bar.cut_left(140), SMALL, MUTED)
        if self.moments:
            bar.cut_right(canvas.text(f"▼ {self.critic_name} disagrees most", bar, SMALL, MUTED, 1), 14)
        widgets.slider(
            ui,
            bar.inset(10, 0),
            "turn",
            match.turn / turns,
            lambda share: self.seek(round(share * turns)),
            lambda step: self.seek(match.turn + step * max(turns // 100, 1)),
            [turn / turns for turn in self.moments],
        )
        side = box.cut_right(mind.SIDE, GAP)
        grid = self.lens.draw(
            canvas,
            box,
            self.stage,
            match.place(self.player)[0],
            self.reading,
            lambda room: self.stage.draw_with_cards(canvas, room, ui.calm),
        )
        if self.reading:
            made = int(self.replay.actions[match.turn, self.player]) if match.turn < self.tape.turns else None
            whose = self.critic_name if self.reading.thought else name
            mind.draw_beside(ui, side, self.reading, grid, whose, self.settings.actions, made)
