"""A slow run's folds as jobs of their own, so that free slots and workers share them.

The run's job fits folds itself until handing out the rest pays. It then waits in the queue, held, and the
last part to end releases it to aggregate them. A quick run thus stays one job.
"""

import math
from collections.abc import Iterator, Sequence
from typing import Any

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from intan.evaluation.results import Arrays, Outcome
from intan_app.core.blobs import service as blobs
from intan_app.core.blobs.models import Blob
from intan_app.core.jobs import presence
from intan_app.core.jobs import service as jobs
from intan_app.core.jobs.models import UNFINISHED, Job
from intan_app.core.store.base import database_clock
from intan_app.work.experiments.models import Fold, Run, RunPart

SHORTEST_SECONDS = 1.5  # Starting a job takes about a tenth of that.
LONGEST_SECONDS = 60  # Other users take their turns between parts.


def cut(numbers: range, fold_seconds: float, slots: int) -> Iterator[range]:
    """Each part takes a share of what is left, so that there are few and the slots still end together."""
    fewest, most = math.ceil(SHORTEST_SECONDS / fold_seconds), int(LONGEST_SECONDS / fold_seconds)
    while numbers:
        size = max(min(len(numbers) // (2 * slots), most), fewest)
        yield numbers[:size]
        numbers = numbers[size:]


def is_slow(numbers: range, fold_seconds: float) -> bool:
    return len(numbers) > 1 and len(numbers) * fold_seconds >= 2 * SHORTEST_SECONDS


def slots_to_share(db: Session) -> int:
    """All the workers' slots, or 1 while other jobs are there to fill them."""
    slots = presence.slots(db)
    return slots if jobs.count_waiting(db) < slots else 1


def hand_out(db: Session, run: Run, shares: Sequence[range]) -> None:
    for numbers in shares:
        job = jobs.enqueue(db, FOLDS, run.job.project_id, run.job.user_id)
        run.parts.append(RunPart(first=numbers.start, stop=numbers.stop, job=job))


def keep_fitted(db: Session, run: Run, folds: Sequence[Outcome], arrays: Blob) -> None:
    """The first folds, which the run's job fitted itself, as a part that is done."""
    hand_out(db, run, [range(len(folds))])
    job = run.parts[-1].job
    job.status, job.interim = "done", run.job.interim
    job.started, job.ended = run.job.started, database_clock()
    fill(run.parts[-1], folds, arrays)


def packed(folds: Sequence[Outcome]) -> Arrays:
    return {f"{at}/{name}": array for at, fold in enumerate(folds) for name, array in fold.arrays.items()}


def fill(part: RunPart, folds: Sequence[Outcome], arrays: Blob) -> None:
    part.folds, part.arrays_id = [Fold(each.summary, each.explanations) for each in folds], arrays.id


def outcomes(db: Session, part: RunPart) -> list[Outcome]:
    assert part.folds is not None
    assert part.arrays is not None
    arrays: list[dict[str, Any]] = [{} for _ in part.folds]
    for key, array in blobs.arrays(db, part.arrays).items():
        at, _, name = key.partition("/")
        arrays[int(at)][name] = array
    return [
        Outcome(fold.summary, own, fold.explanations) for fold, own in zip(part.folds, arrays, strict=True)
    ]


def seconds_spent(run: Run) -> float:
    return sum(part.job.ended - part.job.started for part in run.parts if part.job.started and part.job.ended)


def drop(db: Session, runs: Sequence[Run]) -> None:
    """A worker that holds one of the jobs finds its claim gone."""
    gone = delete(RunPart).where(RunPart.run_id.in_([run.id for run in runs]))
    for job_id, arrays_id in db.execute(gone.returning(RunPart.job_id, RunPart.arrays_id)).all():
        db.execute(delete(Job).filter_by(id=job_id))
        db.execute(delete(Blob).filter_by(id=arrays_id))
    for run in runs:
        db.expire(run, ["parts"])


def _part_ended(db: Session, job: Job) -> None:
    ended = RunPart.of_job(db, job.id)
    if job.error:  # Earlier folds go on, so that the run names the same first failure on any number of slots.
        jobs.cancel(db, [part.job for part in ended.run.parts if part.first > ended.first])
    unfinished = (
        select(RunPart.id).join(RunPart.job).where(RunPart.run_id == ended.run_id, Job.status.in_(UNFINISHED))
    )
    if db.scalar(unfinished.limit(1)) is None:
        jobs.release(db, [ended.run.job])


FOLDS = jobs.JobKind("experiment.folds", "intan_app.work.experiments.fitting:fit_part", ended=_part_ended)
