"""The jobs that fit: a run, and a part of a slow run's folds."""

import time
from dataclasses import dataclass, field
from statistics import fmean
from typing import Any, Self

from sqlalchemy.orm import Session

from intan.evaluation.plan import Candidate
from intan.evaluation.resampling import Resampling
from intan.evaluation.results import Outcome, library_versions
from intan.evaluation.task import Task
from intan.messages import Refusal
from intan.tasks import TASKS
from intan_app.core.blobs import service as blobs
from intan_app.core.blobs.models import Blob
from intan_app.core.jobs.assignment import Assignment
from intan_app.core.jobs.models import Interim
from intan_app.core.jobs.protocol import OVER_TIME
from intan_app.core.settings import settings
from intan_app.core.store.connection import store
from intan_app.work.datasets.service import table_hash
from intan_app.work.experiments import external, parts, stored
from intan_app.work.experiments.models import Run, RunPart

REPORT_SECONDS = 1
# What a first fold may spend on loading compiled code, and on starting a sandbox.
WARM_UP_SECONDS, SANDBOX_SECONDS = 1, 4


@dataclass
class Fitting:
    """Some folds of a run, fitted in their order. The number after the last split's is the final fit."""

    job: Assignment
    task: Task
    resampling: Resampling
    candidate: Candidate
    numbers: range
    estimate: float
    folds: list[Outcome] = field(default_factory=list)
    seconds: list[float] = field(default_factory=list)
    reported: float = field(default_factory=time.monotonic)

    @classmethod
    def of(cls, db: Session, job: Assignment, run: Run, numbers: range | None = None) -> Self:
        task, splits = TASKS[run.experiment.task], stored.splits_of(db, run.comparison)
        resampling = task.resampling(stored.data_of(db, run.comparison), run.experiment.plan, splits)
        return cls(
            job, task, resampling, run.candidate, numbers or range(len(splits)), stored.fold_seconds(run)
        )

    @property
    def left(self) -> range:
        return self.numbers[len(self.folds) :]

    @property
    def fold_seconds(self) -> float:
        """What a fold takes, or 0 until there is good reason to think it slow."""
        if self.seconds[1:]:
            return fmean(self.seconds[1:])
        if self.seconds:
            warm_up = SANDBOX_SECONDS if self.candidate.own_algorithms else WARM_UP_SECONDS
            return self.seconds[0] if self.seconds[0] > warm_up else 0
        return self.estimate if self.estimate > parts.SHORTEST_SECONDS else 0

    def fit_next(self) -> None:
        started, engine, number = time.monotonic(), self.task.engine, self.left[0]
        if number < self.resampling.fits:
            self.folds.append(engine.fit_fold(self.resampling, self.candidate, number, self._step))
        else:
            self.folds.append(engine.fit_final(self.resampling, self.candidate))
        self.seconds.append(time.monotonic() - started)
        if len(self.resampling.splits) > 1 and time.monotonic() - self.reported > REPORT_SECONDS:
            self.report()

    def report(self) -> None:
        tested = dict(zip(range(self.numbers.start, self.resampling.fits), self.folds, strict=False))
        score = self.task.engine.score_folds(self.resampling, tested) if tested else None
        self.job.report(Interim(len(tested), score))
        self.reported = time.monotonic()

    def saved(self) -> Blob:
        self.report()
        return blobs.save_arrays(parts.packed(self.folds))

    def _step(self, done: int, total: int) -> None:
        self.job.progress(len(self.folds) * total + done, len(self.numbers) * total)


def fit_run(job: Assignment) -> None:
    with store().reading() as db:
        run = Run.of_job(db, job.job_id)
        if error := next((part.job.error for part in run.parts if part.job.error), None):
            raise Refusal(error)
        fitting, provenance = Fitting.of(db, job, run), _provenance(run)
        fitting.folds = [fold for part in run.parts for fold in parts.outcomes(db, part)]
        score_given = external.scoring(db, run) if run.candidate.external else None
    task, resampling, candidate = fitting.task, fitting.resampling, fitting.candidate
    if score_given is None:
        while fitting.left:
            if _handed_out(fitting):
                return
            fitting.fit_next()
        outcome = task.engine.aggregate(resampling, candidate, fitting.folds)
    else:
        outcome = score_given()
    arrays = blobs.save_arrays(outcome.arrays)
    with job.finishing() as db:
        run = Run.of_job(db, job.job_id)
        run.summary, run.explanations = outcome.summary, list(outcome.explanations)
        run.arrays_id, run.provenance = arrays.id, provenance


def fit_part(job: Assignment) -> None:
    with store().reading() as db:
        part = RunPart.of_job(db, job.job_id)
        if parts.seconds_spent(part.run) > settings().job_seconds:  # Being cut up buys a run no more time.
            raise Refusal(OVER_TIME(seconds=settings().job_seconds))
        fitting = Fitting.of(db, job, part.run, range(part.first, part.stop))
    while fitting.left:
        fitting.fit_next()
    arrays = fitting.saved()
    with job.finishing() as db:
        parts.fill(RunPart.of_job(db, job.job_id), fitting.folds, arrays)


def _handed_out(fitting: Fitting) -> bool:
    """Leave the remaining folds to parts, if they are slow and other slots could help."""
    if not parts.is_slow(fitting.left, fitting.fold_seconds):
        return False
    with store().reading() as db:
        slots = parts.slots_to_share(db)
    if slots < 2:
        return False
    arrays = fitting.saved() if fitting.folds else None
    # Left to the end, the final fit would keep the other slots waiting.
    final = not fitting.folds or bool(fitting.folds[0].arrays["explains"])
    numbers = range(fitting.left.start, fitting.left.stop + final)
    with fitting.job.pausing() as db:
        run = Run.of_job(db, fitting.job.job_id)
        if arrays:
            parts.keep_fitted(db, run, fitting.folds, arrays)
        parts.hand_out(db, run, list(parts.cut(numbers, fitting.fold_seconds, slots)))
    return True


def _provenance(run: Run) -> dict[str, Any]:
    entry = run.candidate.entry
    return {
        "table_hash": table_hash(run.comparison.dataset),
        "seed": run.experiment.plan.seed,
        "params": entry.defaults | run.candidate.params,
        "revision": entry.revision,
        "versions": library_versions(),
    }
