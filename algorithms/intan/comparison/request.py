"""From what a caller asks for to a checked plan and candidates."""

from collections.abc import Collection, Mapping, Sequence, Sized
from dataclasses import dataclass, fields, replace
from os import PathLike
from typing import Any, Self, TypeAlias

import pandas as pd

from intan import catalogue
from intan.comparison.local import LocalResult
from intan.comparison.local_estimators import LocalCandidate, estimator_type
from intan.comparison.parallel import Cores
from intan.comparison.result import ComparisonResult
from intan.data import PREPARATION, MetaFeatures
from intan.evaluation.checks import prepared_for
from intan.evaluation.plan import Candidate, Plan
from intan.evaluation.sizing import Wishes, sized
from intan.evaluation.task import Task
from intan.messages import Refusal, phrase
from intan.plain import typed
from intan.tables.reader import read_table
from intan.tables.table import Table
from intan.tasks import TASKS, proposed_task

Source: TypeAlias = Table | pd.DataFrame | str | PathLike[str]

UNKNOWN_TASK = phrase("unknown_task", "There is no task {name:q}. Choose {names:orq}.")


def compare(
    table: Source | Sequence[Source],
    methods: Any = None,
    *,
    task: str | None = None,
    test: Source | Sequence[Source] | None = None,
    n_jobs: int = -1,
    progress: bool = True,
    **options: Any,
) -> ComparisonResult:
    """Compare methods on the same splits of a table, and say whether to believe the difference.

    Parameters
    ----------
    table : path, DataFrame or Table, or a list of them
    methods : list, or dict from label to method, optional
        A method is a catalogue key, a scikit-learn estimator, or a candidate as the REST API takes it, such
        as ``{"algorithm": "knn", "tune": True}``. By default, those that suit the table.
    task : str, optional
        By default, the one that suits the table and the methods.
    test : path, DataFrame or Table, or one for each table, optional
        Rows to test on, in place of cross-validation.
    n_jobs : int, default=-1
        How many cores to use. The results do not depend on it, but a time budget buys more with more.
    progress : bool, default=True
        Whether to show it in a terminal or a notebook.
    **options
        The fields of the plan (``folds``, ``repeats``, ``seed``, ``protocol``, ``decision`` and so on),
        ``time_budget`` in seconds, ``n_clusters``, and the keywords of ``read_table``, such as ``target``.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> result = compare(load_iris(as_frame=True).frame, ["logistic"], target="target", repeats=1)
    >>> result.verdict.kind, list(result.scores.algorithm)
    ('winner', ['logistic', 'majority'])
    """
    request = Request.of(methods, options)
    tables, tests = ([_read(each, request.reading) for each in listed(given)] for given in (table, test))
    chosen, plan, candidates = request.resolved(task, tables[0].profile.shape, tests)
    metas = [(each.name, each.profile.shape) for each in tables]
    candidates = prepared_for(chosen, plan, candidates, metas, len(tests))
    cores = Cores(n_jobs, max(each.values.size for each in tables))
    fitted = sized(chosen, plan, candidates, [meta for _name, meta in metas], request.wishes, cores.n_jobs)
    return LocalResult(
        chosen, fitted.plan, tables, tests, fitted.candidates, cores, fitted.notices, progress=progress
    )


@dataclass(frozen=True)
class Request:
    """The methods and keywords of a call, sorted by what they are about."""

    labelled: list[tuple[str | None, Any]] | None  # ``None`` asks for the methods that suit the table.
    wishes: Wishes
    settings: dict[str, Any]  # Of the plan.
    shared: dict[str, Any]  # Parameters for every method that has them.
    reading: dict[str, Any]

    @classmethod
    def of(cls, methods: Any, keywords: Mapping[str, Any]) -> Self:
        options = dict(keywords)
        wishes = Wishes(options.pop("repeats", None), options.pop("time_budget", None))
        settings = {each.name: options.pop(each.name) for each in fields(Plan) if each.name in options}
        names = {name for each in TASKS.values() for name in each.shared_parameters}
        shared = {name: options.pop(name) for name in names & options.keys()}
        labelled: list[tuple[str | None, Any]] = (
            list(methods.items())
            if isinstance(methods, Mapping)
            else [(None, each) for each in listed(methods)]
        )
        return cls(None if methods is None else labelled, wishes, settings, shared, options)

    def resolved(
        self, name: str | None, meta: MetaFeatures, tests: Sized
    ) -> tuple[Task, Plan, list[Candidate]]:
        """For a first table of this shape. Nothing is checked against it yet."""
        task = task_for(name, meta, [method for _label, method in self.labelled or ()], self.shared)
        candidates = (
            task.default_candidates(meta)
            if self.labelled is None
            else [_candidate(task, method, label) for label, method in self.labelled]
        )
        plan = typed(Plan, {"task": task.name, "preparation": PREPARATION, "decision": None, **self.settings})
        return task, self.wishes.stated_in(plan.tested_on(tests)), list(map(self._with_shared, candidates))

    def _with_shared(self, candidate: Candidate) -> Candidate:
        taken = {name: value for name, value in self.shared.items() if name in candidate.entry.defaults}
        return candidate.with_values(taken | candidate.params)


def task_for(
    name: str | None, meta: MetaFeatures, methods: Sequence[Any], parameters: Collection[str]
) -> Task:
    """The task named, else the one proposed for the table, unless the methods are all of another."""
    if name is not None and name not in TASKS:
        raise Refusal(UNKNOWN_TASK(name=name, names=list(TASKS)), "task")
    proposed = TASKS[name] if name else proposed_task(meta, parameters)

    def takes(task: Task, method: Any) -> bool:
        if isinstance(method, Mapping | Candidate):
            method = method.get("algorithm") if isinstance(method, Mapping) else method.algorithm
        if isinstance(method, str):
            return method in {entry.key for entry in catalogue.entries(task.name)}
        return estimator_type(method) == task.estimator_type

    fitting = (task for task in (proposed, *TASKS.values()) if all(takes(task, each) for each in methods))
    return proposed if name else next(fitting, proposed)


def listed(given: Any) -> list[Any]:
    return [] if given is None else list(given) if isinstance(given, list | tuple) else [given]


def _read(source: Source, options: Mapping[str, Any]) -> Table:
    if not isinstance(source, Table):
        return read_table(source, **options)
    refuse_rereading(options)
    return source


def refuse_rereading(options: Mapping[str, Any]) -> None:
    if options:
        raise TypeError(f"The table is read already. Give {', '.join(options)} to read_table instead.")


def _candidate(task: Task, method: Any, label: str | None) -> Candidate:
    if isinstance(method, str):
        return Candidate(method, label=label)
    if isinstance(method, Mapping):
        steps = {
            key: {"algorithm": method[key]}
            for key in ("imputer", "selector")
            if isinstance(method.get(key), str)
        }
        if unknown := method.keys() - {each.name for each in fields(Candidate)}:
            raise TypeError(f"A candidate has no {', '.join(sorted(unknown))}.")
        method = typed(Candidate, {**method, **steps})
    if isinstance(method, Candidate):
        return replace(method, label=label or method.label)
    estimator = method() if isinstance(method, type) else method
    if not hasattr(estimator, "fit") or estimator_type(estimator) not in (None, task.estimator_type):
        raise TypeError(f"{estimator!r} is neither a catalogue key nor an estimator for {task.name}.")
    return LocalCandidate.of(estimator, task.name, label)
