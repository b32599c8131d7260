"""What the window is lent from this side: the players, the training screen, and a question on quitting."""

from collections.abc import Callable

from ai.agents.registry import PlayerRegistry
from ai.training.run_folder import ALIVE, all_runs
from game.options.formatting import counted
from game.ui.toolkit.dialogs import Dialog
from game.ui.toolkit.screen import Command, Screen
from game.ui.window import Window

QUESTION = "Training is under way"


class TrainingServices:
    registry = PlayerRegistry()

    def training_screen(self, window: Window) -> Screen:
        from ai.viewer.train import Train

        return Train(window)

    def before_quitting(self, window: Window, quit_: Callable[[], None]) -> None:
        alive = [run for run in all_runs() if run.status().state in ALIVE]

        def stop_and_quit() -> None:
            for run in alive:
                run.ask("stop")
            quit_()

        if not alive:
            quit_()
        elif getattr(window.top, "title", "") != QUESTION:
            text = f"{counted(len(alive), 'run')}: {', '.join(run.name for run in alive[:5])}. Stopping loses nothing."
            answers = [
                Command("K", "Keep training and quit", quit_),
                Command("S", "Stop training and quit", stop_and_quit),
            ]
            window.push(Dialog(window, QUESTION, text, [*answers, Command("Esc", "Stay", lambda: None)]))
