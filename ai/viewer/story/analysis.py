"""Keeps a run's milestones and plots up to date with its feed. `poll` is for a background thread."""

from ai.viewer.feed import Feed
from ai.viewer.story import curves
from ai.viewer.story.milestones import Milestone, find_milestones
from game.core.settings import Settings
from game.options.errors import UserError, plain
from game.scores import baselines
from game.scores.store import Scores


class Analysis:
    def __init__(self, feed: Feed, own_name: str) -> None:
        self.feed = feed
        self.milestones: list[Milestone] = []
        self.plots = curves.run_plots(feed.plan, {}, [])
        self.story_plot = curves.story_plot(feed.plan, {}, [], [])
        self.trouble = ""
        self._own_name = own_name
        self._people: curves.People = []
        self._people_board: Settings | None = None
        self._subject: tuple[object, ...] = ()
        self._columns: object = None

    def forget_people(self) -> None:
        """Someone may have set a line since they were read."""
        self._people_board = None

    def _read_people(self) -> None:
        self._people_board = self.feed.board
        try:
            self._people = baselines.lines(Scores(), self.feed.board)
        except UserError as error:
            self._people = []
            self.trouble = str(error)

    def poll(self) -> None:
        plan = self.feed.plan
        columns = self.feed.columns
        if self._people_board != self.feed.board:
            self._read_people()
        people = self._people
        if columns is self._columns and (plan, people) == self._subject:
            return
        means = [
            ("you" if plain(name) == plain(self._own_name) else name, standing.mean)
            for name, standing in people[: curves.MOST_PEOPLE]
        ]
        self.milestones = find_milestones(plan.settings, columns, means)
        self.plots = curves.run_plots(plan, columns, people)
        self.story_plot = curves.story_plot(plan, columns, people, self.milestones)
        self._columns = columns
        self._subject = (plan, people)
