"""Spread the folds of many runs over this machine's cores, as the server spreads them over workers."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar

from joblib import Parallel, delayed, effective_n_jobs, parallel_config
from threadpoolctl import threadpool_limits

from intan.evaluation.plan import Candidate
from intan.evaluation.resampling import Resampling
from intan.evaluation.results import Outcome, failure_of
from intan.evaluation.task import Task
from intan.messages import Message, Refusal, phrase
from intan.notices import Progress

SECONDS_ALONE = 2  # Starting processes takes about as long, so quicker work does without them.
LARGE_TABLE = 100_000  # Cells from which even one fold may take longer than that.

PROCESS_DIED = phrase(
    "process_died", "A process that fitted the methods ended unexpectedly. It may have run out of memory."
)

Key = TypeVar("Key")


class Cores:
    """Calls run here at first, and in other processes once that pays. Each has one thread, as on a server."""

    def __init__(self, n_jobs: int, cells: int) -> None:
        self.n_jobs = effective_n_jobs(n_jobs)
        self._alone_until = time.monotonic() + (SECONDS_ALONE if cells < LARGE_TABLE else 0)

    def map(self, calls: Iterable[tuple[Key, Callable[[], Any]]], *, here: bool = False) -> Iterator[Any]:
        """Each key with its call's result, or with the ``Message`` that says why it failed. In any order."""
        waiting = iter(calls)
        with threadpool_limits(1):
            while here or self.n_jobs == 1 or time.monotonic() < self._alone_until:
                if (call := next(waiting, None)) is None:
                    return
                yield _attempt(*call)
        with parallel_config("loky", inner_max_num_threads=1):
            spread = Parallel(self.n_jobs, return_as="generator_unordered", mmap_mode="c")
        try:
            yield from spread(delayed(_attempt)(*call) for call in waiting)
        except BrokenExecutor as error:
            raise Refusal(PROCESS_DIED()) from error


def _attempt(key: Key, call: Callable[[], Any]) -> tuple[Key, Any]:
    try:
        return key, call()
    except Exception as error:
        return key, failure_of(error)


@dataclass
class LocalRun:
    resampling: Resampling
    candidate: Candidate
    outcome: Outcome | None = None
    error: Message | None = None
    folds: dict[int, Outcome | Message] = field(default_factory=dict)


def run_all(task: Task, runs: Sequence[LocalRun], cores: Cores, progress: Progress) -> None:
    """Give each run its outcome, or the error of its first failed fold."""
    done, steps = 0, sum(len(run.resampling.splits) + 1 for run in runs)
    # A sandbox answers only the process that opened it.
    for here in (False, True):
        places = [at for at, run in enumerate(runs) if bool(run.candidate.own_algorithms) == here]
        folds = (
            ((at, number), partial(task.engine.fit_fold, runs[at].resampling, runs[at].candidate, number))
            for at in places
            for number in range(len(runs[at].resampling.splits))
            if runs[at].error is None
        )
        for (at, number), fold in cores.map(folds, here=here):
            runs[at].folds[number] = fold
            if isinstance(fold, Message):
                runs[at].error = next(each for each in _in_order(runs[at]) if isinstance(each, Message))
            progress(done := done + 1, steps)
        aggregates = (
            (at, partial(task.engine.aggregate, runs[at].resampling, runs[at].candidate, _in_order(runs[at])))
            for at in places
            if runs[at].error is None
        )
        for at, found in cores.map(aggregates, here=here):
            runs[at].outcome, runs[at].error = (None, found) if isinstance(found, Message) else (found, None)
            runs[at].folds.clear()
            progress(done := done + 1, steps)


def _in_order(run: LocalRun) -> list[Any]:
    return [run.folds[number] for number in sorted(run.folds)]
