"""Where the person has got to with each guided experiment."""

from dataclasses import dataclass, replace
from pathlib import Path

from ai.experiments.guided import answers, races
from ai.experiments.guided.answers import Answer, Outcome
from ai.experiments.guided.questions import EXPERIMENTS, Experiment
from ai.experiments.guided.races import Entrant, Race
from ai.training.metrics import read_metrics
from ai.viewer.story import curves, glossary
from game.core.kernel import Array
from game.ui.toolkit.plots import Plot

SMOOTHING = 0.1


@dataclass(frozen=True)
class Progress:
    next_race: Race
    shown_race: Race  # the next if it has begun, or else the latest
    plot: Plot
    answer: Answer | None = None
    is_testing: bool = False  # some finished runs are not yet in the answer


def _plot(experiment: Experiment, race: Race) -> Plot:
    columns = {}
    for variant, entrant in zip(experiment.variants, race.entrants, strict=True):
        aids = glossary.aids_words(variant.plan(race.seed).config.aids(variant.settings))
        columns[f"{variant.title} ({aids})"] = read_metrics(entrant.run.metrics) if entrant else {}
    axis = curves.axis_of(experiment.control.plan(race.seed).config)
    plot = curves.comparison(columns, experiment.measure, axis, SMOOTHING)
    return replace(plot, title=f"{plot.title} while training, seed {race.seed}", empty="The curves will appear here")


class Notebook:
    """`poll` is for a background thread; every attribute is replaced whole, never changed."""

    def __init__(self) -> None:
        self.chosen = EXPERIMENTS[0]
        self.seeds_done: dict[Experiment, int] = {}
        self.progress: dict[Experiment, Progress] = {}
        self._measured: dict[tuple[Experiment, Path, int], Array] = {}

    def _key(self, experiment: Experiment, entrant: Entrant) -> tuple[Experiment, Path, int]:
        """A deleted run's name may pass to another."""
        return experiment, entrant.run.folder, entrant.run.newest.stat().st_mtime_ns

    def look(self, experiment: Experiment) -> list[Entrant]:
        """Returns its finished runs that have yet to be tested."""
        entrants = races.read_entrants()
        finished = {each: races.finished_races(each, entrants) for each in EXPERIMENTS}
        self.seeds_done = {each: len(done) for each, done in finished.items()}
        untested = []
        outcomes = []
        for race in finished[experiment]:
            keys = {self._key(experiment, entrant): entrant for entrant in race.started}
            if missing := [entrant for key, entrant in keys.items() if key not in self._measured]:
                untested += missing
            else:
                outcomes.append(Outcome(*(self._measured[key] for key in keys)))
        upcoming = races.next_race(experiment, entrants)
        has_begun = upcoming.entrants[-1] is not None  # the control may be another experiment's
        shown = upcoming if has_begun or not finished[experiment] else finished[experiment][-1]
        earlier = self.progress.get(experiment)
        plot = earlier.plot if earlier and earlier.shown_race == shown else _plot(experiment, shown)
        answer = answers.answer(experiment, outcomes) if outcomes and not untested else None
        self.progress = self.progress | {experiment: Progress(upcoming, shown, plot, answer, bool(untested))}
        return untested

    def poll(self) -> bool:
        """Returns whether there is more to do."""
        experiment = self.chosen
        untested = self.look(experiment)
        if untested:
            self._measured[self._key(experiment, untested[0])] = answers.measure(experiment, untested[0].run)
        return bool(untested)
