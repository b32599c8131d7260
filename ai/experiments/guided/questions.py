"""The questions. docs/experiments.md has each one's results on five seeds, which a change here outdates."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ai.learners.registry import LEARNERS
from ai.training.plan import Plan
from game.bomberman.settings import Bomberman
from game.core.settings import Settings
from game.options.fields import Size
from game.snake.settings import Snake


@dataclass(frozen=True, eq=False)
class Variant:
    name: str  # of its runs, with a number after it
    title: str
    settings: Settings
    learner: str
    flags: Mapping[str, Any]

    def plan(self, seed: int) -> Plan:
        return Plan.of(self.settings, LEARNERS[self.learner].for_game(self.settings, self.flags), seed)

    def but(self, name: str, title: str, settings: Settings | None = None, **flags: Any) -> "Variant":
        return Variant(name, title, settings or self.settings, self.learner, {**self.flags, **flags})


@dataclass(frozen=True, eq=False)
class Experiment:
    """Both variants are judged by `measure`, on the control's board."""

    question: str
    method: str
    look_for: str
    control: Variant
    changed: Variant
    measure: str
    if_lower: str  # the answer, if the changed variant does worse
    if_higher: str

    @property
    def variants(self) -> tuple[Variant, Variant]:
        return self.control, self.changed

    @property
    def settings(self) -> Settings:
        return self.control.settings


BOMBER = Variant(
    "usual-bomber",
    "The usual learner",
    Bomberman(),
    "qlearning",
    {"exploration": "error-boltzmann", "generations": 25, "training_games": 10_000},
)
SNAKE = Variant("usual-snake", "The usual learner", Snake(), "ppo", {"steps": 400_000, "tests": 20})

EXPERIMENTS = (
    Experiment(
        question="What if it is paid for crates alone?",
        method="Two Q-learners play Bomberman. One is paid as usual. The other earns 30 for a crate, and nothing else "
        "counts, not even dying.",
        look_for="The usual learner's win rate climbs. Watch the other play: what does it do once its bomb is down?",
        control=BOMBER,
        changed=BOMBER.but(
            "crates-alone", "Paid for crates alone", reward=("turn=0", "blocked=0", "kill=0", "death=0")
        ),
        measure="win_rate",
        if_lower="It wins less. A learner learns what it is paid for, and nobody paid this one to stay alive.",
        if_higher="It wins more, though only crates paid.",
    ),
    Experiment(
        question="What if it cannot see bombs?",
        method="Two Q-learners play Bomberman. One has its danger channel blanked, so it sees walls, crates and "
        "players, but no bombs.",
        look_for="Both start alike. See whether the blind one ever gets off the floor, and what kills it.",
        control=BOMBER,
        changed=BOMBER.but("blind-to-bombs", "Blind to bombs", hide=("danger",)),
        measure="win_rate",
        if_lower="It wins less. It has no memory, so a bomb that it cannot see is one that it cannot dodge.",
        if_higher="It wins more without seeing bombs.",
    ),
    Experiment(
        question="Does exploring help?",
        method="Two Q-learners play Bomberman. One sometimes tries an action other than its favourite. The greedy one "
        "never does.",
        look_for="Both learn to survive. Does the greedy one ever find out that bombs can earn points?",
        control=BOMBER.but(BOMBER.name, "Exploring"),
        changed=BOMBER.but("never-explores", "Greedy", exploration="greedy"),
        measure="points",
        if_lower="Yes. The greedy learner earns less: it keeps to what first seemed safe, and misses what pays.",
        if_higher="No. The greedy learner earns more.",
    ),
    Experiment(
        question="What if food is a punishment?",
        method="Two PPO snakes learn. One is paid as usual. For the other an apple costs 1 and a golden apple 5. The "
        "score is still the game's own.",
        look_for="One curve rises, and the other stays near zero. Watch that snake steer round its food.",
        control=SNAKE,
        changed=SNAKE.but("fasting", "Fined for food", reward=("apple=-1", "golden=-5")),
        measure="score",
        if_lower="It eats less. It does not know the game's score, and learns only from its reward.",
        if_higher="It eats more, in spite of the fines.",
    ),
    Experiment(
        question="Does a bot trained on one maze cope with another?",
        method="One PPO snake learns in corridors, and one in an empty room. Then both are tested in corridors.",
        look_for="Each curve is from that snake's own maze, so both rise. The answer comes from the test at the end.",
        control=SNAKE.but("in-corridors", "Trained in corridors", Snake(Size(12, 8), "dense")),
        changed=SNAKE.but("in-a-room", "Trained in a room", Snake(Size(12, 8), "none")),
        measure="score",
        if_lower="Not as well. The snake from the room scores less in corridors: it never met a wall inside the board.",
        if_higher="Yes. The snake from the room even scores more in corridors.",
    ),
    Experiment(
        question="Does a growing board help?",
        method="One PPO snake learns on the full 12×8 board. The other starts on 6×5, which grows whenever it is "
        "mastered, as in the Snake paper. Both are tested on 12×8.",
        look_for="The growing snake's curve is from the board that it has reached, so the answer may not match it.",
        control=SNAKE.but(SNAKE.name, "Full board"),
        changed=SNAKE.but("growing-board", "Growing board", curriculum="iee"),
        measure="score",
        if_lower="Not in so short a run. The snake from the growing board scores less on the full one.",
        if_higher="Yes. The snake from the growing board scores more on the full one.",
    ),
)
