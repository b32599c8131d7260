"""How long a bot had to train to pass a person."""

from dataclasses import dataclass

from game.options.formatting import figure


@dataclass(frozen=True)
class Passing:
    """Read from one run's tests."""

    run: str  # in words, with its learner and aids
    has_passed: bool
    seconds: float  # of training: until it passed, or else so far
    steps: int

    def sentence(self) -> str:
        seconds = f"{figure(self.seconds, 2)} seconds"
        if not self.has_passed:
            return f"No run here has passed this mean yet. The nearest has trained for {seconds}: {self.run}."
        if not self.steps:
            return f"A bot's tests were above this mean before it had trained at all: {self.run}."
        return f"A bot needed {seconds} of training for its tests to pass this mean: {self.run}."
