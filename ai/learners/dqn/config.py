"""Deep Q-learning's settings. The defaults are the paper's."""

from dataclasses import dataclass

from ai.learners.config import CURRICULA, CURRICULUM_HELP, DEVICE_HELP, DEVICES, Config
from game.core.settings import Settings
from game.options.errors import UserError
from game.options.fields import Size, option
from game.snake.settings import Snake
from game.snake.typed_mazes import LARGEST, SMALLEST


@dataclass(frozen=True)
class DQN(Config):
    curriculum: str = option("iee", CURRICULUM_HELP, choices=CURRICULA)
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
    device: str = option("cpu", DEVICE_HELP, choices=DEVICES)

    learner = "dqn"
    title = "Deep Q-learning"
    about = "The Snake paper's learner. It is slow: its full budget takes hours."
    implementation = "ai.learners.dqn.learner"
    unit = "games"
    method = "curriculum"

    def check(self, settings: Settings) -> None:
        if not isinstance(settings, Snake):
            raise UserError("dqn plays Snake only. Use --learner qlearning or ppo.")
        if settings.has_opponents:
            raise UserError("dqn plays solo Snake only. Use --learner ppo for a duel.")
        if settings.map and self.curriculum == "iee":
            raise UserError("A map has one size, so it cannot expand. Use --curriculum fixed.")
        if not settings.size.holds(self.start_size):
            raise UserError(f"start-size {self.start_size} is larger than the board, {settings.size}.")
        super().check(settings)

    def unused(self, settings: Settings) -> dict[str, str]:
        if self.curriculum == "iee":
            return {}
        return dict.fromkeys(("epsilon_boost", "start_size", "expand_at"), "a fixed board never expands")

    def reward_weights(self, settings: Settings) -> dict[str, float]:
        return {"step": self.step_reward} | super().reward_weights(settings)
