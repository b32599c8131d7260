"""What a person can do to a run, from the list or while watching it."""

import functools
from collections.abc import Callable, Sequence

from ai.agents.bot import Bot
from ai.training.launcher import launch
from ai.training.plan import BUDGET, Plan
from ai.training.run_folder import Run
from ai.training.status import ALIVE, Status
from ai.viewer.examples import is_example
from ai.viewer.story import glossary
from game.core.settings import Settings
from game.session.session import Seat, casual_session
from game.ui.screens.play import Play
from game.ui.toolkit.chart import save_chart
from game.ui.toolkit.dialogs import Prompt, choose_from
from game.ui.toolkit.plots import Plot
from game.ui.toolkit.screen import Command
from game.ui.toolkit.theme import BAD, GOOD, MUTED, SERIES, WARN, Colour
from game.ui.window import Window

STATE_COLOURS: dict[str, Colour] = {
    "starting": WARN,
    "queued": WARN,
    "training": GOOD,
    "paused": WARN,
    "stopped": MUTED,
    "finished": SERIES[1],
}


def state_colour(state: str) -> Colour:
    return STATE_COLOURS.get(state, BAD)


def play_against(window: Window, name: str, bot: Bot, board: Settings) -> None:
    """It takes every other seat, or races the person where each has a board."""
    rival = Seat(name, bot, glossary.aids_words(bot.aids))
    seats = [Seat(window.preferences.name), *[rival] * max(board.per_board - 1, 1)]
    window.open("Setting up the game", lambda: Play(window, casual_session(board, seats)))


def train_further(window: Window, run: Run, plan: Plan) -> None:
    def extend(text: str) -> None:
        run.extend(plan.budget + BUDGET.read(plan.config.unit, text))
        launch(run)

    text = f"How many more {plan.config.unit}? Schedules stay at their last values."
    window.push(Prompt(window, "Train further", text, str(plan.config.budget), "Train", extend))


def training_commands(window: Window, run: Run, plan: Plan, status: Status) -> list[Command]:
    """Another program's run can be paused or stopped while it goes on, but only that program can start it again."""
    if is_example(run) or (plan.is_foreign and status.state not in ALIVE):
        return []
    stop = Command("X", "Stop training", functools.partial(run.ask, "stop"))
    return {
        "starting": [stop],
        "queued": [stop],
        "training": [Command("T", "Pause training", functools.partial(run.ask, "pause")), stop],
        "paused": [Command("T", "Continue training", functools.partial(run.ask, "")), stop],
        "finished": [Command("T", "Train further", functools.partial(train_further, window, run, plan))],
        "deleted": [],
    }.get(status.state, [Command("T", "Resume training", functools.partial(launch, run))])


def chart_saving(window: Window, title: str, plots: Callable[[], Sequence[Plot]]) -> Command:
    def save(plot: Plot) -> None:
        window.wait_for(
            "Saving",
            lambda: save_chart(plot, title),
            lambda path: window.tell(f"Saved {path}, and its numbers beside it."),
        )

    def ask() -> None:
        choose_from(window, "Save a chart", {plot.title: plot for plot in plots()}, save, "As a PNG and a CSV.")

    return Command("C", "Save a chart", ask)
