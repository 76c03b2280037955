"""What a tab is given to build its panels from."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import TypeVar

from sqlalchemy.orm import Session

from intan.discovery import modules_in
from intan.i18n import say
from intan.plain import typed
from intan.results import panels
from intan.tables.table import Table
from intan_app.core.errors import NotFound
from intan_app.work.datasets.service import open_table
from intan_app.work.experiments.models import Comparison, Experiment, Run

Finding = TypeVar("Finding")


@dataclass
class Context:
    """An experiment, with one of its tables in view."""

    db: Session
    comparison: Comparison
    query: Mapping[str, str]  # What the reader has set with Choice panels. Never trust it.

    @classmethod
    def of(
        cls, db: Session, experiment: Experiment, dataset_id: int | None, query: Mapping[str, str]
    ) -> "Context":
        for comparison in experiment.comparisons:
            if dataset_id in (None, comparison.dataset_id):
                return cls(db, comparison, query)
        raise NotFound

    @property
    def experiment(self) -> Experiment:
        return self.comparison.experiment

    @cached_property
    def table(self) -> Table:
        return open_table(self.db, self.comparison.dataset)

    @cached_property
    def runs(self) -> list[Run]:
        """All runs on the table, best first once they are ranked."""
        conclusion = self.comparison.conclusion
        places = {run_id: place for place, run_id in enumerate(conclusion.ranking if conclusion else ())}
        return sorted(self.comparison.runs, key=lambda run: places.get(run.id, len(places)))

    @property
    def finished(self) -> list[Run]:
        return [run for run in self.runs if run.status == "done"]

    def run(self, run_id: int) -> Run:
        return next(run for run in self.comparison.runs if run.id == run_id)

    def label(self, run_id: int) -> str:
        return say(self.run(run_id).candidate.title)

    def colour(self, run_id: int) -> str:
        return run_colour(self.run(run_id))

    def finding(self, name: str, shape: type[Finding]) -> Finding | None:
        """One of the conclusion's findings, as the dataclass that it was."""
        value = (self.comparison.findings or {}).get(name)
        return None if value is None else typed(shape, value)

    def choose(self, name: str, title: str, options: Mapping[str, str]) -> panels.Choice:
        """A menu of ``options``, value to text. Its ``value`` is the reader's choice, else the first."""
        value = self.query[name] if self.query.get(name) in options else next(iter(options))
        listed = [panels.Option(value=key, text=text) for key, text in options.items()]
        return panels.Choice(name=name, title=title, value=value, options=listed)


def run_colour(run: Run) -> str:
    """A method keeps this colour in every chart of its experiment."""
    return panels.colour(-1 if run.is_baseline else run.position)


@dataclass(frozen=True)
class Tab:
    key: str
    title: str  # Marked with N_.
    order: int
    applies: Callable[[Context], bool]
    build: Callable[[Context], Sequence[panels.Panel]]
    across_tables: bool = False  # The same whichever table is in view.


@cache
def _all_tabs() -> list[Tab]:
    tabs = [tab for module in modules_in("intan_app.work.experiments.tabs") for tab in module.TABS]
    return sorted(tabs, key=lambda tab: tab.order)


def tabs_of(context: Context) -> list[Tab]:
    """Tabs appear once the experiment is summed up. A table on which no run finished has none of its own."""
    tabs = _all_tabs() if context.comparison.conclusion else []
    return [tab for tab in tabs if (context.finished or tab.across_tables) and tab.applies(context)]
