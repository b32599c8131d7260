"""What the window is lent from this side: the players, the training screens, and a question on quitting."""

from collections.abc import Callable
from dataclasses import replace

from ai.agents.registry import PlayerRegistry
from ai.training.run_folder import all_runs
from ai.training.status import ALIVE
from game.core.settings import Settings
from game.options.formatting import counted
from game.scores.passing import Passing
from game.ui.toolkit.dialogs import Dialog, dismissal
from game.ui.toolkit.screen import Command, Screen
from game.ui.window import Window

QUESTION = "Training is under way"


class TrainingServices:
    registry = PlayerRegistry()
    _works_ahead = False

    def work_ahead(self, compile_now: bool) -> None:
        self._works_ahead = True
        if compile_now:
            from ai.training.standby import compile_in_background

            compile_in_background()

    def training_screen(self, window: Window, settings: Settings | None = None) -> Screen:
        from ai.viewer.train import Train

        return Train(window, settings, stand_by=self._works_ahead)

    def new_run_screen(self, window: Window, settings: Settings) -> Screen:
        from ai.viewer.draft import Draft
        from ai.viewer.watch import Watch

        return Watch(window, Draft(settings).start())

    def teaching_screen(self, window: Window, person: str, settings: Settings | None) -> Screen:
        from ai.viewer.teaching.screen import teaching_screen

        return teaching_screen(window, person, settings)

    def passing(self, settings: Settings, score: float) -> Passing | None:
        """The person's own runs come first, since their seconds are this machine's."""
        from ai.training.passing import passing_among
        from ai.viewer.examples import example_runs

        own = passing_among(all_runs(), settings, score)
        if own and own.has_passed:
            return own
        example = passing_among(example_runs(), settings, score)
        if example and (example.has_passed or not own):
            return replace(example, run=f"the example {example.run}")
        return own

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
            window.push(Dialog(window, QUESTION, text, [*answers, dismissal("Stay")]))
