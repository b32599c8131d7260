"""Each learner's settings. The command's flags and the window's form both come from here."""

from dataclasses import dataclass
from typing import ClassVar

from game.bomberman.settings import Bomberman
from game.catalog import read_settings
from game.errors import UserError
from game.options import Options, Size, option
from game.settings import Settings
from game.snake.settings import LARGEST, SMALLEST, Snake

EXPLORATIONS = (
    "random-walk", "greedy", "epsilon-greedy", "diminishing", "error-driven", "td-error", "max-boltzmann",
    "error-boltzmann",
)  # fmt: skip
CURRICULA = ("iee", "fixed")
DEVICES = ("auto", "cpu", "cuda", "mps")
_CURRICULUM = "Expand the board from the smallest as the snake masters each size, or train at one size."
_DEVICE = "Where the network trains. auto times each device that is present and takes the faster."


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

    def rivals(self) -> tuple[str, ...]:
        """The players that it trains against."""
        return ("scripted",)

    def describe(self, settings: Settings) -> str:
        return f"{self.title} · {getattr(self, self.method)}"


@dataclass(frozen=True)
class QLearning(Config):
    exploration: str = option("max-boltzmann", "How it picks actions while it trains.", choices=EXPLORATIONS)
    generations: int = option(100, "Rounds of training games, each followed by a test.", 1, 1_000_000, paper=True)
    training_games: int = option(10_000, "Games in a generation.", 1, 10_000_000, paper=True)
    test_games: int = option(100, "Greedy games, without learning, after each generation.", 1, 100_000, paper=True)
    hidden: int = option(100, "Sigmoid units in the hidden layer.", 1, 1024, paper=True)
    initial_weights: float = option(0.5, "Weights and biases start uniform within ± this.", 0, 10, paper=True)
    learning_rate: float = option(0.0001, "Size of the gradient step after every turn.", 1e-12, 100, paper=True)
    discount: float = option(0.95, "γ: what a reward is worth for each turn that it is later.", 0, 1, paper=True)
    epsilon: float = option(0.3, "ε: the chance of an exploratory action, or its starting value.", 0, 1, paper=True)
    min_epsilon: float = option(0.05, "The floor for ε where it changes.", 0, 1, paper=True)
    td_epsilon: float = option(0.2, "ε under td-error.", 0, 1, paper=True)
    temperature: float = option(200.0, "Boltzmann temperature in the first generation.", 0.001, 1e6, paper=True)
    final_temperature: float = option(1.0, "Boltzmann temperature in the last.", 0.001, 1e6, paper=True)
    printed_ratio: bool = option(False, "Set the error-driven ε by equation 4.1 as printed, not one minus it.")

    learner = "qlearning"
    title = "Q-learning"
    unit = "generations"
    method = "exploration"

    def check(self, settings: Settings) -> None:
        if settings != Bomberman(rules="thesis"):
            raise UserError("qlearning plays Bomberman under the thesis rules only. Use --learner ppo.")


@dataclass(frozen=True)
class DQN(Config):
    curriculum: str = option("iee", _CURRICULUM, choices=CURRICULA)
    games: int = option(400_000, "Training games.", 1, 10**9, paper=True)
    learning_rate: float = option(0.001, "Adam's step size. Settings 2 and 3: 0.002, 0.005.", 1e-12, 100, paper=True)
    step_reward: float = option(-0.1, "For a step without food. Settings 2 and 3: −0.01, −0.02.", -5, 5, paper=True)
    discount: float = option(0.95, "γ: what a reward is worth for each step that it is later.", 0, 1, paper=True)
    epsilon: float = option(1.0, "ε: the chance of a random action at the start.", 0, 1, paper=True)
    epsilon_decay: float = option(0.9995, "ε is multiplied by this after each batch.", 0, 1, paper=True)
    min_epsilon: float = option(0.05, "The floor for ε.", 0, 1, paper=True)
    epsilon_boost: float = option(0.15, "Added to ε when the board expands.", 0, 1, paper=True)
    start_size: Size = option(SMALLEST, "The board that iee starts on.", SMALLEST, LARGEST, paper=True)
    expand_at: float = option(0.75, "The share of the board to fill in a test for it to expand.", 0, 1, paper=True)
    batch: int = option(32, "Steps in a batch.", 1, 1024, paper=True)
    base_batches: int = option(2, "Batches after each game, plus one for each batch of its steps.", 0, 100, paper=True)
    memory_games: int = option(5000, "The memory is emptied after this many games.", 1, 10**9, paper=True)
    test_every: int = option(500, "Training games between tests.", 1, 10**9, paper=True)
    test_games: int = option(100, "Greedy games in a test.", 1, 100_000, paper=True)
    depth: int = option(30, "Filters in the first two convolutions.", 1, 256, paper=True)
    second_depth: int = option(60, "Filters in the last two.", 1, 256, paper=True)
    dense: int = option(128, "Units in the dense layer.", 1, 1024, paper=True)
    dropout: float = option(0.1, "Share of the dense layer's inputs dropped in training.", 0, 0.9, paper=True)
    side_by_side: int = option(25, "Games played at once. The batches for each game stay the same.", 1, 1000)
    device: str = option("auto", _DEVICE, choices=DEVICES)

    learner = "dqn"
    title = "Deep Q-learning"
    unit = "games"
    method = "curriculum"

    def check(self, settings: Settings) -> None:
        if not isinstance(settings, Snake):
            raise UserError("dqn plays Snake only. Use --learner qlearning or ppo.")
        if not settings.size.holds(self.start_size):
            raise UserError(f"start-size {self.start_size} is larger than the board, {settings.size}.")


@dataclass(frozen=True)
class PPO(Config):
    steps: int = option(5_000_000, "Training steps, over all games.", 1, 10**12)
    curriculum: str = option("fixed", _CURRICULUM, choices=CURRICULA)
    opponent: tuple[str, ...] = option(
        ("scripted",), "Bomberman: each rival is drawn from these players. self is a pool of its earlier selves."
    )
    also: tuple[str, ...] = option((), "Snake: more boards to train on, each as SIZE or SIZE:MAZE.")
    start_from: str = option("", "A ppo bot or run whose weights it starts with, in place of random ones.")
    mask: bool = option(True, "Rule out actions that the look-ahead shows to be fatal.")
    hidden: int = option(128, "Units in each hidden layer.", 1, 1024)
    layers: int = option(2, "Hidden layers.", 1, 6)
    learning_rate: float = option(0.004, "Adam's step size at the start. It falls to a twentieth.", 1e-12, 100)
    discount: float = option(0.99, "γ: what a reward is worth for each step that it is later.", 0, 1)
    smoothing: float = option(0.95, "λ in generalised advantage estimation.", 0, 1)
    clip: float = option(0.2, "How far one update may move an action's probability, as a ratio.", 0.001, 10)
    entropy: float = option(0.02, "The reward for staying undecided at the start. It falls likewise.", 0, 10)
    step_reward: float = option(-0.01, "Snake: the reward for a step without food.", -5, 5)
    side_by_side: int = option(256, "Games played at once.", 1, 2048)
    rollout: int = option(32, "Steps of each game between updates.", 1, 256)
    epochs: int = option(2, "Passes over each rollout.", 1, 100)
    batch: int = option(1024, "Steps in a gradient step.", 2, 65_536)
    pool: int = option(6, "Earlier selves kept as opponents.", 1, 32)
    expand_at: float = option(0.75, "The share of the board to fill in a test for it to expand.", 0, 1)
    tests: int = option(50, "Tests over the run.", 1, 1_000_000)
    test_games: int = option(50, "Games in a test.", 1, 100_000)
    device: str = option("auto", _DEVICE, choices=DEVICES)

    learner = "ppo"
    title = "PPO"
    unit = "steps"
    method = "curriculum"

    def boards(self, settings: Settings) -> list[Settings]:
        extra = (dict(zip(("size", "maze"), board.split(":", 1), strict=False)) for board in self.also)
        return [settings, *(read_settings(settings.stored() | changes) for changes in extra)]

    def rivals(self) -> tuple[str, ...]:
        return self.opponent

    def check(self, settings: Settings) -> None:
        if not self.opponent:
            raise UserError("opponent needs at least one player, such as scripted.")
        if settings.board() is None and (self.also or self.curriculum == "iee"):
            raise UserError(f"{settings.title} has one board, so --also and --curriculum iee are for Snake only.")
        if settings.per_board == 1 and self.opponent != PPO.opponent:
            raise UserError(f"{settings.title} trains alone, so it takes no --opponent.")
        self.boards(settings)

    def describe(self, settings: Settings) -> str:
        if settings.per_board == 1:
            return super().describe(settings)
        return f"{self.title} · against {', '.join(dict.fromkeys(self.opponent))}"


LEARNERS: dict[str, type[Config]] = {kind.learner: kind for kind in (PPO, QLearning, DQN)}


def learners_for(settings: Settings) -> list[str]:
    suited = []
    for name, kind in LEARNERS.items():
        try:
            kind().check(settings)
        except UserError:
            continue
        suited.append(name)
    return suited
