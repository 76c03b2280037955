"""What features do with jobs: declare a kind, queue one, release or cancel it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from sqlalchemy import event, func, select, update
from sqlalchemy.orm import Session

from intan_app.core.jobs import wakeup
from intan_app.core.jobs.models import UNFINISHED, Job
from intan_app.core.store.base import database_clock


@dataclass(frozen=True)
class JobKind:
    """Named in the ``jobs`` of a feature's declaration."""

    name: str
    # "<feature>.jobs:function", called with an Assignment in a fresh process.
    # None for the check of an own algorithm, which the worker's sandbox does itself.
    work: str | None
    quick: bool = False  # A person is waiting, so it may take a worker's reserved slot.
    retried: bool = False  # Others' results hang on it, so a crash costs it only an attempt.
    # Runs in the transaction that makes it done or failed.
    ended: Callable[[Session, Job], None] | None = None


def lock_project(db: Session, project_id: int) -> None:
    """Taken before any job of the project ends, so that "was that the last one?" has one answer."""
    (key,) = Job.project_id.foreign_keys
    db.execute(select(key.column).where(key.column == project_id).with_for_update(key_share=True))


def enqueue(db: Session, kind: JobKind, project_id: int, user_id: int | None, *, held: bool = False) -> Job:
    job = Job(
        kind=kind.name, quick=kind.quick, project_id=project_id, user_id=user_id, held=held, status="queued"
    )
    db.add(job)
    db.info["wake"] = True
    return job


def release(db: Session, jobs: Iterable[Job]) -> None:
    for job in jobs:
        job.held = False
    db.info["wake"] = True


def cancel(db: Session, jobs: Iterable[Job]) -> None:
    """End the jobs now. A worker that is running one finds out at its next heartbeat."""
    db.flush()
    unfinished = update(Job).where(Job.id.in_([job.id for job in jobs]), Job.status.in_(UNFINISHED))
    db.execute(unfinished.values(status="cancelled", ended=database_clock()))


def count_waiting(db: Session) -> int:
    """The jobs that wait for an ordinary slot."""
    return db.scalars(select(func.count(Job.id)).filter_by(status="queued", held=False, quick=False)).one()


def under_way(db: Session, project_ids: Iterable[int]) -> bool:
    unfinished = select(Job.id).where(Job.status.in_(UNFINISHED), Job.project_id.in_(project_ids))
    return db.scalar(unfinished.limit(1)) is not None


@event.listens_for(Session, "after_commit")
def _wake_workers(db: Session) -> None:
    if db.info.pop("wake", False):
        wakeup.wanted.set()
