"""An experiment as plain data, which the server fills from rows and ``intan.compare`` from memory.

What is large comes through a ``load_`` function, called only if something shows it.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cached_property
from typing import Any, Literal

from intan.evaluation.doubts import CHOSEN
from intan.evaluation.plan import Candidate, Plan, Validation
from intan.evaluation.results import Arrays, Conclusion, Score, Summary, Verdict
from intan.evaluation.splits import Splits
from intan.evaluation.task import Task
from intan.messages import Message, Refusal
from intan.methods.explanations import Explanation
from intan.tables.schema import TableProfile
from intan.tables.table import Table

Status = Literal["queued", "running", "done", "failed", "cancelled"]
UNFINISHED: tuple[Status, ...] = ("queued", "running")


class NothingToShow(Refusal):
    """The experiment lacks what was asked for, or has not come to it yet."""


@dataclass(kw_only=True, eq=False)
class Dataset:
    id: int
    name: str
    profile: TableProfile
    load_table: Callable[[], Table]

    @cached_property
    def table(self) -> Table:
        return self.load_table()


@dataclass(kw_only=True, eq=False)
class Run:
    """One candidate on one table."""

    id: int
    position: int  # The same for one candidate on every table of the experiment.
    candidate: Candidate
    status: Status = "done"
    summary: Summary | None = None
    error: Message | None = None
    steps_done: int = 0
    steps: int = 0
    provisional: float | None = None
    cluster_names: Mapping[int, str] = field(default_factory=dict)  # By their numbers, from 1.
    load_arrays: Callable[[], Arrays] = dict
    load_explanations: Callable[[], Sequence[Explanation]] = tuple
    load_provenance: Callable[[], dict[str, Any] | None] = lambda: None

    @property
    def is_baseline(self) -> bool:
        return self.candidate.entry.is_baseline

    @property
    def scores(self) -> Mapping[str, Score]:
        return self.summary.scores if self.summary else {}

    def mean(self, key: str) -> float | None:
        return self.scores[key].mean if key in self.scores else None


@dataclass(kw_only=True, eq=False)
class Analysis:
    """Further work on a finished comparison, or on one of its runs."""

    id: int
    kind: str
    params: dict[str, Any]
    run_ids: Sequence[int]  # The runs that were done when it was asked for.
    load_results: Callable[[], list[Any]]  # One for each part, as ``plain`` gives it.
    run_id: int | None = None
    status: Status = "done"
    error: Message | None = None
    share_done: float = 1.0
    author_name: str | None = None
    created_at: datetime = field(default_factory=lambda: datetime.now(UTC))

    @cached_property
    def results(self) -> list[Any]:
        return self.load_results()


@dataclass(kw_only=True, eq=False)
class Comparison:
    """The part of an experiment that is on one table."""

    dataset: Dataset
    runs: Sequence[Run]  # By position.
    test_dataset: Dataset | None = None
    conclusion: Conclusion | None = None
    notices: Sequence[Message] = ()
    load_splits: Callable[[], Splits | None] = lambda: None
    load_findings: Callable[[], Mapping[str, Any]] = dict  # The conclusion's, as ``plain`` gives them.
    # Given a kind and a run's id, newest first.
    load_analyses: Callable[[str, int | None], Sequence[Analysis]] = lambda kind, run_id: ()
    # Those last given to a kind of analysis on this table, in any experiment.
    load_last_params: Callable[[str], Mapping[str, Any]] = lambda kind: {}

    @property
    def chosen_protocol(self) -> Message | None:
        """Why the audit chose the protocol, if it did."""
        return next((notice for notice in self.notices if notice.code == CHOSEN.code), None)

    def protocol(self, plan: Plan) -> Validation | None:
        return self.chosen_protocol.params["protocol"] if self.chosen_protocol else plan.protocol


@dataclass(kw_only=True, eq=False)
class Experiment:
    name: str
    task: Task
    plan: Plan
    comparisons: Sequence[Comparison]
    verdict: Verdict | None = None
    load_findings: Callable[[], Mapping[str, Any]] = dict  # Across the tables.
    status: Status = "done"
    error: Message | None = None
    share_done: float = 1.0
    seconds_left: float | None = None
    id: int = 1
    project_id: int = 1
    note: str = ""
    author_name: str | None = None
    created_at: datetime = field(default_factory=lambda: datetime.now(UTC))

    @property
    def recommended(self) -> Run | None:
        runs = (run for comparison in self.comparisons for run in comparison.runs)
        return next((run for run in runs if self.verdict and run.id == self.verdict.recommended), None)
