"""What every learner's settings have. The command's flags and the window's form both come from them."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

from game.core.settings import Settings
from game.options.fields import Options

if TYPE_CHECKING:
    from ai.learners.learner import Learner, PlayerLoader

CURRICULA = ("iee", "fixed")
DEVICES = ("auto", "cpu", "cuda", "mps")
CURRICULUM_HELP = "Expand the board from the smallest as the snake masters each size, or train at one size."
DEVICE_HELP = "Where the network trains. auto times each device that is present and takes the faster."


@dataclass(frozen=True)
class Config(Options):
    learner: ClassVar[str]
    title: ClassVar[str]
    unit: ClassVar[str]  # the field that holds the budget
    method: ClassVar[str]  # the field that names the variant under study

    @property
    def budget(self) -> int:
        return int(getattr(self, self.unit))

    def check(self, settings: Settings) -> None:
        """Refuses a game that this learner cannot train on."""
        raise NotImplementedError

    def player_names(self) -> tuple[str, ...]:
        """The players that training loads, such as opponents."""
        return ()

    def check_ready(self, settings: Settings, load_player: "PlayerLoader") -> None:
        """Refuses a run that could not start here, before its folder is made."""
        for name in self.player_names():
            load_player(name, settings)
        if (device := getattr(self, "device", "cpu")) not in ("auto", "cpu"):
            from ai.learners.torch_setup import require_device

            require_device(device)

    def make_learner(self, settings: Settings, seed: int, load_player: "PlayerLoader") -> "Learner":
        """Imports the learner only now, so that reading settings loads neither numba nor torch."""
        raise NotImplementedError

    def describe(self, settings: Settings) -> str:
        return f"{self.title} · {getattr(self, self.method)}"
