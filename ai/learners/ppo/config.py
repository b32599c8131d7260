"""PPO's settings."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

from ai.learners.config import CURRICULA, CURRICULUM_HELP, DEVICE_HELP, DEVICES, Config
from ai.learners.ppo.defaults import AIDED, BY_RULE_SET
from game.catalog import GAMES
from game.core.settings import Settings
from game.options.errors import UserError, plain
from game.options.fields import option

if TYPE_CHECKING:
    from ai.agents.tensors import Weights
    from ai.learners.learner import PlayerLoader


NETWORK = "relu-mlp"
SELF = "self"
ENCODINGS = tuple(dict.fromkeys(name for game in GAMES.values() for name in game.encodings))


@dataclass(frozen=True)
class PPO(Config):
    steps: int = option(5_000_000, "Training steps, over all games.", 1, 10**12)
    encoding: str = option(
        "board",
        "What it sees: the bare board, the paper's inputs, or rich ones with a hand-written look-ahead.",
        choices=ENCODINGS,
        before="rich",
    )
    mask: bool = option(False, "An aid: rule out actions that the look-ahead shows to be fatal.")
    reaction: int = option(0, "Turns that it takes to react to what its rivals do.", 0, 10)
    curriculum: str = option("fixed", CURRICULUM_HELP, choices=CURRICULA)
    opponent: tuple[str, ...] = option(
        ("scripted",), "Each rival is drawn from these players. self is a pool of its earlier selves."
    )
    also: tuple[str, ...] = option((), "More boards to train on, each as SIZE, SIZE:MAZE or an arena's name.")
    start_from: str = option("", "A ppo bot or run whose weights it starts with, in place of random ones.")
    death_ramp: float = option(0.0, "The share of the run over which the cost of dying rises from nothing.", 0, 1)
    step_reward: float = option(-0.01, "The reward for a step without food.", -5, 5)
    hidden: int = option(128, "Units in the first hidden layer.", 1, 1024)
    later_hidden: int = option(64, "Units in each later one. 0 means as many as in the first.", 0, 1024, before=0)
    layers: int = option(2, "Hidden layers.", 1, 6)
    initial_scale: float = option(1.0, "The size of the first layer's random weights at the start.", 0.01, 10)
    optimiser: str = option(
        "muon", "What moves the hidden layers' weights. Adam moves the rest.", choices=("muon", "adam"), before="adam"
    )
    learning_rate: float = option(0.004, "The step size at the start. It falls to a twentieth.", 1e-12, 100)
    discount: float = option(0.998, "γ: what a reward is worth for each step that it is later.", 0, 1)
    smoothing: float = option(0.9, "λ in generalised advantage estimation (GAE).", 0, 1)
    clip: float = option(0.2, "The clip range: how far one update may move an action's probability.", 0.001, 10)
    entropy: float = option(0.04, "The entropy coefficient: a reward for staying undecided. It falls likewise.", 0, 10)
    side_by_side: int = option(256, "Games played at once (parallel environments).", 1, 2048)
    rollout: int = option(32, "Steps of each game between updates.", 1, 256)
    epochs: int = option(2, "Passes over each rollout.", 1, 100)
    batch: int = option(2048, "Steps in a gradient step (the minibatch).", 2, 65_536)
    pool: int = option(6, "Earlier selves kept as opponents.", 1, 32)
    expand_at: float = option(0.75, "The share of the board to fill in a test for it to expand.", 0, 1)
    tests: int = option(50, "Evenly spaced tests over the run. A few more come early on.", 1, 1_000_000)
    test_games: int = option(50, "Games in a test.", 1, 100_000)
    device: str = option("cpu", DEVICE_HELP, choices=DEVICES)

    learner = "ppo"
    title = "PPO"
    about = "A modern learner. From clueless to expert in about a minute; the arcade takes two."
    implementation = "ai.learners.ppo.learner"
    unit = "steps"
    method = "curriculum"

    @classmethod
    def for_game(cls, settings: Settings, given: Mapping[str, Any] | None = None) -> Self:
        typed = cls.of(given or {})
        defaults = AIDED if typed.encoding == "rich" else BY_RULE_SET.get(settings.ladder, {})
        config = cls.of({**defaults, **(given or {})})
        events = {plain(entry.partition("=")[0]) for entry in typed.reward}
        shaping = [entry for entry in defaults.get("reward", ()) if entry.partition("=")[0] not in events]
        return config.but(reward=(*shaping, *typed.reward))

    def defaults(self, settings: Settings) -> Self:
        return self.for_game(settings, {"encoding": self.encoding}).but(encoding=PPO.encoding)

    @property
    def hidden_sizes(self) -> list[int]:
        return [self.hidden, *[self.later_hidden or self.hidden] * (self.layers - 1)]

    def boards(self, settings: Settings) -> list[Settings]:
        return [settings, *map(settings.on_board, self.also)]

    def player_names(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for name in (*self.opponent, self.start_from) if plain(name) not in ("", SELF)))

    def check_ready(self, settings: Settings, load_player: "PlayerLoader") -> None:
        super().check_ready(settings, load_player)
        if self.start_from:
            self.inherited_weights(settings, load_player)

    def inherited_weights(self, settings: Settings, load_player: "PlayerLoader") -> "Weights":
        """Those of the bot that the run starts from."""
        from ai.agents.bot import Bot

        bot = load_player(self.start_from, settings)
        if not isinstance(bot, Bot) or bot.spec.network != NETWORK or not bot.spec.is_policy:
            raise UserError(f"start-from needs a ppo bot or run, and '{self.start_from}' is not one.")
        sizes = [len(bot.weights[f"{layer}.bias"]) for layer in range(len(bot.weights) // 2 - 1)]
        if (bot.encoding.name, sizes) != (self.encoding, self.hidden_sizes):
            flags = (
                f"--encoding {bot.encoding.name} --hidden {sizes[0]} --later-hidden {sizes[-1]} --layers {len(sizes)}"
            )
            raise UserError(f"To start from '{self.start_from}', set {flags} to match it.")
        return bot.weights

    def check(self, settings: Settings) -> None:
        if not self.opponent:
            raise UserError("opponent needs at least one player, such as scripted.")
        if settings.board() is None and self.curriculum == "iee":
            raise UserError(f"{settings.title}'s board cannot expand, so --curriculum iee is for Snake only.")
        if settings.board() is None and self.also and not settings.shipped_maps():
            raise UserError(f"{settings} has one board, so it takes no --also.")
        if not settings.has_opponents and self.opponent != PPO.opponent:
            raise UserError(f"{settings.title} trains alone, so it takes no --opponent.")
        self.boards(settings)
        super().check(settings)

    def unused(self, settings: Settings) -> dict[str, str]:
        reasons = {}
        if "step" not in settings.events:
            reasons["step_reward"] = f"{settings.title} has no reward for a step; see --reward"
        if self.curriculum != "iee":
            reasons["expand_at"] = "a fixed board never expands"
        if settings.board() is None and not settings.shipped_maps():
            reasons["also"] = f"{settings.title} has one board"
        if self.start_from:
            reasons["initial_scale"] = "it starts from another bot's weights"
        if self.layers == 1:
            reasons["later_hidden"] = "there is one hidden layer"
        if not settings.has_opponents:
            reasons["reaction"] = "it has no rivals on its board"
            reasons["opponent"] = f"{settings.title} trains alone"
        if SELF not in map(plain, self.opponent):
            reasons["pool"] = "self is not among the opponents"
        return reasons

    def reward_weights(self, settings: Settings) -> dict[str, float]:
        for_steps = {"step": self.step_reward} if "step" in settings.events else {}
        return for_steps | super().reward_weights(settings)

    def aids(self, settings: Settings) -> tuple[str, ...]:
        return tuple(aid for aid, used in (("look-ahead", self.encoding == "rich"), ("mask", self.mask)) if used)

    def describe(self, settings: Settings) -> str:
        if not settings.has_opponents:
            return super().describe(settings)
        return f"{self.title} · against {', '.join(dict.fromkeys(self.opponent))}"
