"""The kinds of experiment. The worker and `intan compare` both go through these three steps."""

from collections.abc import Callable, Sequence
from importlib import import_module
from typing import Protocol, cast

from algorithms.evaluation.plan import Candidate, Plan, TaskName
from algorithms.evaluation.problem import Problem
from algorithms.evaluation.results import Conclusion, Outcome, Result, Splits

Progress = Callable[[int, int], None]  # Steps done, steps in all.


class Task(Protocol):
    """The module ``algorithms.evaluation.<task>.task``."""

    def split(self, problem: Problem, plan: Plan) -> Splits: ...

    def run(
        self, problem: Problem, plan: Plan, splits: Splits, candidate: Candidate, progress: Progress
    ) -> Outcome: ...

    def conclude(
        self, problem: Problem, plan: Plan, splits: Splits, results: Sequence[Result]
    ) -> Conclusion: ...


def task_named(name: TaskName) -> Task:
    return cast(Task, import_module(f"algorithms.evaluation.{name}.task"))
