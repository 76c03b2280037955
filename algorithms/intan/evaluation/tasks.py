"""The kinds of experiment. The worker and `intan compare` both go through these three steps."""

from collections.abc import Callable, Sequence
from importlib import import_module
from typing import Protocol, cast

from intan.data import Data
from intan.evaluation.plan import Candidate, Plan, TaskName
from intan.evaluation.results import Conclusion, Outcome, Result, Splits

Progress = Callable[[int, int], None]  # Steps done, steps in all.


class Task(Protocol):
    """The module ``intan.evaluation.<task>.task``."""

    def split(self, data: Data, plan: Plan) -> Splits: ...

    def run(
        self, data: Data, plan: Plan, splits: Splits, candidate: Candidate, progress: Progress
    ) -> Outcome: ...

    def conclude(self, data: Data, plan: Plan, splits: Splits, results: Sequence[Result]) -> Conclusion: ...


def task_named(name: TaskName) -> Task:
    return cast(Task, import_module(f"intan.tasks.{name}.task"))
