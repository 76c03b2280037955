"""What a tab is given to build its panels from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self, TypeVar

import numpy as np

from intan.arrays import Ints
from intan.data import UNLABELLED
from intan.evaluation.results import Measure
from intan.evaluation.task import Task
from intan.i18n import say
from intan.plain import typed
from intan.results import panels
from intan.results.panels import Cell
from intan.results.snapshot import Comparison, Dataset, Experiment, Run
from intan.tables.numbers import read_number, split_unit
from intan.tables.schema import TableProfile
from intan.tables.table import Table

API_PREFIX = "/api/v1"  # Of the links in panels, which only a server answers.

Finding = TypeVar("Finding")


@dataclass
class Context:
    """An experiment, with one of its tables in view."""

    experiment: Experiment
    comparison: Comparison
    query: Mapping[str, str] = field(default_factory=dict)  # Set with Choice panels. Never trust it.

    @classmethod
    def of(cls, experiment: Experiment) -> Self:
        return cls(experiment, experiment.comparisons[0])

    @property
    def task(self) -> Task:
        return self.experiment.task

    @property
    def protocol(self) -> str:
        """As asked for, or as the audit chose."""
        return self.comparison.protocol(self.experiment.plan) or "kfold"

    @property
    def table(self) -> Table:
        return self.comparison.dataset.table

    @property
    def profile(self) -> TableProfile:
        return self.comparison.dataset.profile

    @property
    def classes(self) -> Ints:
        codes = self.table.values[:, self.table.having("target")[0]]
        return np.nan_to_num(codes, nan=UNLABELLED).astype(np.intp)

    @property
    def tested(self) -> tuple[Dataset, int]:
        """The table whose rows are tested, and its first row's number: a test table's follow the others."""
        test = self.comparison.test_dataset
        return (test, self.profile.rows) if test else (self.comparison.dataset, 0)

    @property
    def measure(self) -> Measure:
        """What the runs are ranked by."""
        conclusion = self.comparison.conclusion
        assert conclusion is not None
        assert conclusion.measure is not None
        return self.task.measures[conclusion.measure]

    @cached_property
    def runs(self) -> list[Run]:
        """All runs on the table, best first once they are ranked."""
        conclusion = self.comparison.conclusion
        places = {run_id: place for place, run_id in enumerate(conclusion.ranking if conclusion else ())}
        return sorted(self.comparison.runs, key=lambda run: places.get(run.id, len(places)))

    @property
    def finished(self) -> list[Run]:
        return [run for run in self.runs if run.status == "done"]

    @property
    def recommended_first(self) -> list[Run]:
        """The finished runs, in the order in which a menu offers them."""
        conclusion = self.comparison.conclusion
        return sorted(
            self.finished, key=lambda run: not conclusion or run.id != conclusion.verdict.recommended
        )

    def run(self, run_id: int) -> Run:
        return next(run for run in self.comparison.runs if run.id == run_id)

    def label(self, run_id: int) -> str:
        return say(self.run(run_id).candidate.title)

    def colour(self, run_id: int) -> str:
        return run_colour(self.run(run_id))

    def finding(self, name: str, kind: type[Finding]) -> Finding | None:
        """One of the conclusion's findings, as the dataclass that it was."""
        value = self.comparison.load_findings().get(name)
        return None if value is None else typed(kind, value)

    def stored(self, name: str, kind: type[Finding]) -> Finding:
        """A finding that its task always makes."""
        found: Finding = typed(kind, self.comparison.load_findings()[name])
        return found

    def choose(self, name: str, title: str, options: Mapping[str, str]) -> panels.Choice:
        return panels.choice(self.query, name, title, options)

    def slide(self, name: str, title: str, usual: float) -> panels.Slider:
        """Its ``value`` is the reader's share, as 0.9, 0,9 or 90%, else the usual one."""
        text, unit = split_unit(self.query.get(name, "").strip())
        share = read_number(text, "," if "," in text else ".") or 0
        share /= 100 if unit == "%" or share > 1 else 1
        value = share if 0 < share < 1 else float(np.clip(float(f"{usual:.3g}"), 1e-6, 0.999))
        return panels.Slider(name=name, title=title, value=value)

    def object_cells(self, rows: Sequence[int], *, tested: bool = False) -> list[Cell]:
        """Each object's name, with its picture or a player for its recording."""
        dataset, first = self.tested if tested else (self.comparison.dataset, 0)
        path, source = f"{API_PREFIX}/datasets/{dataset.id}/rows", dataset.profile.shape.source
        own = np.asarray(rows, dtype=np.intp) - first
        return [
            Cell(
                value=name,
                audio=f"{path}/{row + 1}/recording" if source == "recordings" else None,
                image=f"{path}/{row + 1}/picture" if source == "pictures" else None,
            )
            for row, name in zip(own.tolist(), dataset.table.row_ids(own), strict=True)
        ]


def run_colour(run: Run) -> str:
    """A method keeps this colour in every chart of its experiment."""
    return panels.colour(-1 if run.is_baseline else run.position)
