"""What workers do with jobs: claim, renew, end, hand back and sweep. Every write is fenced by attempt."""

import logging
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, func, select, true, update
from sqlalchemy.exc import OperationalError
from sqlalchemy.orm import Session

from intan.messages import Message, phrase
from intan_app.core.feature import installed
from intan_app.core.jobs.models import Interim, Job
from intan_app.core.jobs.service import lock_project
from intan_app.core.settings import settings
from intan_app.core.store.base import database_clock

log = logging.getLogger(__name__)

CLAIMABLE = (Job.status == "queued") & ~Job.held

CRASHED = phrase("job_crashed", "The process that ran it ended unexpectedly, with status {status:d}.")
OVER_TIME = phrase("job_over_time", "It was stopped at the time limit of {seconds} s (INTAN_JOB_SECONDS).")
LOST = phrase("job_lost", "Its worker disappeared on every attempt allowed (INTAN_JOB_ATTEMPTS).")


@dataclass(frozen=True)
class Claim:
    job_id: int
    attempt: int
    kind: str
    project_id: int


def claim(db: Session, worker: str, *, quick: bool, kind: str | None = None) -> Claim | None:
    """Take the oldest job of the lane from the user who has waited longest for a turn."""
    waiting = CLAIMABLE & (Job.quick == quick) & (Job.kind == kind if kind else true())
    users = db.scalars(select(Job.user_id).where(waiting).distinct()).all()
    for user_id in sorted(users, key=lambda user_id: _last_turn(db, user_id, quick)):
        own = select(Job.id).where(waiting, Job.user_id == user_id).correlate(None)
        oldest = own.order_by(Job.id).limit(1).with_for_update(skip_locked=True)
        taken = db.execute(
            update(Job)
            .where(Job.id == oldest.scalar_subquery(), waiting)
            .values(status="running", attempt=Job.attempt + 1, worker=worker, steps_done=0, interim=None)
            .values(started=database_clock(), lease_ends=_lease_end())
            .returning(Job.id, Job.attempt, Job.kind, Job.project_id),
            execution_options={"synchronize_session": False},
        ).first()
        if taken:
            return Claim(*taken)
    return None


def renew(db: Session, claim: Claim, steps_done: int = 0, steps: int = 0) -> bool:
    """Extend the lease. False means that the job was cancelled or given to another worker."""
    return _fenced(db, claim, lease_ends=_lease_end(), steps_done=steps_done, steps=steps)


def report(db: Session, claim: Claim, interim: Interim) -> bool:
    return _fenced(db, claim, interim=interim)


def pause(db: Session, claim: Claim) -> bool:
    """Return the job to the queue, held until something releases it."""
    lock_project(db, claim.project_id)
    return _fenced(db, claim, status="queued", held=True, worker=None)


def end(db: Session, claim: Claim, error: Message | None = None) -> bool:
    """Mark the job done, or failed with ``error``. If this is true, call ``ended`` before committing."""
    lock_project(db, claim.project_id)
    return _fenced(db, claim, status="failed" if error else "done", error=error, ended=database_clock())


def ended(db: Session, claim: Claim) -> None:
    kind = installed.job_kinds.get(claim.kind)
    if kind and kind.ended:
        db.flush()
        kind.ended(db, db.get_one(Job, claim.job_id, populate_existing=True))


def fail(db: Session, claim: Claim, error: Message) -> None:
    if end(db, claim, error):
        try:
            with db.begin_nested():
                ended(db, claim)
        except OperationalError:
            raise
        except Exception:  # Else the job could never end, and every sweep would stop at it.
            log.exception("What should follow job %d failed.", claim.job_id)


def hand_back(db: Session, claim: Claim) -> bool:
    """Return the job to the queue at no cost to its attempts, unless it has ended or is another's."""
    db.info["wake"] = True
    return _fenced(db, claim, status="queued", worker=None)


def crashed(db: Session, claim: Claim, error: Message) -> None:
    kind = installed.job_kinds.get(claim.kind)
    if kind and kind.retried:
        _lose(db, claim, error)
    else:
        fail(db, claim, error)


def sweep(db: Session) -> None:
    """Requeue jobs whose worker has gone silent, and fail those that have lost too many."""
    expired = (Job.status == "running") & (Job.lease_ends < database_clock())
    for job in db.scalars(select(Job).where(expired)).all():
        if _lose(db, Claim(job.id, job.attempt, job.kind, job.project_id), LOST(), expired):
            log.warning("Job %d lost its worker %s.", job.id, job.worker)
        db.commit()


def anything_waiting(db: Session) -> bool:
    return db.scalar(select(Job.id).where(CLAIMABLE).limit(1)) is not None


def _lose(db: Session, claim: Claim, error: Message, *conditions: ColumnElement[bool]) -> bool:
    """Count an attempt as lost. If it was the last, the job fails with ``error``."""
    lock_project(db, claim.project_id)
    if not _fenced(db, claim, *conditions, losses=Job.losses + 1):
        return False
    if db.scalars(select(Job.losses).filter_by(id=claim.job_id)).one() >= settings().job_attempts:
        fail(db, claim, error)
    else:
        hand_back(db, claim)
    return True


def _fenced(db: Session, claim: Claim, *conditions: ColumnElement[bool], **values: Any) -> bool:
    held = update(Job).filter_by(id=claim.job_id, attempt=claim.attempt, status="running").where(*conditions)
    changed = db.scalar(
        held.values(**values).returning(Job.id), execution_options={"synchronize_session": False}
    )
    return changed is not None


def _lease_end() -> ColumnElement[float]:
    return database_clock() + settings().lease_seconds


def _last_turn(db: Session, user_id: int | None, quick: bool) -> float:
    return db.scalar(select(func.max(Job.started)).where(Job.user_id == user_id, Job.quick == quick)) or 0.0
