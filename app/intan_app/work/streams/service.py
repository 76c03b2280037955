"""Queue a stream's steps. Callers hold the project's lock, as does a job that ends, so the order is one."""

import hashlib
from collections.abc import Sequence
from typing import Any

from sqlalchemy import Select, select
from sqlalchemy.orm import Session

from intan.messages import Refusal, phrase
from intan_app.core.errors import Conflict, TooOften
from intan_app.core.jobs import service as jobs
from intan_app.core.jobs.models import UNFINISHED, Job
from intan_app.work.streams.models import Step, StepKind, Stream
from intan_app.work.streams.rows import checked_rows, columns_of, packed

MOST_CLUSTERS = 100
MOST_WAITING = 100
ROWS_TO_ESTIMATE = 100

KEY_REUSED = phrase(
    "stream_key_reused", "The idempotency key {key:q} was used for other rows. Give each batch its own key."
)
BACKLOG = phrase(
    "stream_backlog",
    "This stream already has {limit} requests waiting. Wait for them, or send larger batches less often.",
)
TOO_FEW_ROWS = phrase(
    "stream_too_few_rows", "This needs at least {limit} rows, and the stream has had {rows}. Send more first."
)


def append(db: Session, stream: Stream, rows: Sequence[Any], key: str | None, user_id: int) -> Step:
    """Queue the batch, or give the step that already holds it under this key."""
    columns = stream.columns or columns_of(rows[0])
    data = packed(checked_rows(rows, columns))
    digest = hashlib.sha256(data).hexdigest()
    if key is not None and (earlier := db.scalar(steps_of(stream).filter_by(key=key))):
        if earlier.digest != digest:
            raise Conflict(KEY_REUSED(key=key), "Idempotency-Key")
        if earlier.status in ("done", *UNFINISHED):
            return earlier
        earlier.key = None  # It was never applied, so sending it again is a new try.
        db.flush()
    stream.columns = columns
    return _queue(db, stream, Step(kind="batch", key=key, digest=digest, size=len(rows), rows=data), user_id)


def estimate(db: Session, stream: Stream, user_id: int) -> Step:
    _require_rows(stream, ROWS_TO_ESTIMATE)
    return _queue(db, stream, Step(kind="estimate"), user_id)


def restart(db: Session, stream: Stream, n_clusters: int, user_id: int) -> Step:
    _require_rows(stream, n_clusters)
    return _queue(db, stream, Step(kind="restart", n_clusters=n_clusters), user_id)


def steps_of(stream: Stream) -> Select[Any]:
    return select(Step).filter_by(stream_id=stream.id)


def latest(db: Session, stream: Stream, kind: StepKind) -> Step | None:
    return db.scalar(steps_of(stream).filter_by(kind=kind).order_by(Step.id.desc()).limit(1))


def waiting(db: Session, stream: Stream) -> Sequence[Job]:
    """The jobs of the steps that have not ended, in their order."""
    last = db.scalars(steps_of(stream).order_by(Step.id.desc()).limit(MOST_WAITING)).all()
    return [step.job for step in reversed(last) if step.status in UNFINISHED]


def _require_rows(stream: Stream, limit: int) -> None:
    if stream.rows_seen < limit:
        raise Refusal(TOO_FEW_ROWS(limit=limit, rows=stream.rows_seen))


def _queue(db: Session, stream: Stream, step: Step, user_id: int) -> Step:
    earlier = waiting(db, stream)
    if len(earlier) >= MOST_WAITING:
        raise TooOften(BACKLOG(limit=MOST_WAITING))
    step.stream, step.job = stream, jobs.enqueue(db, STEP, stream.project_id, user_id, held=True)
    db.add(step)
    jobs.release(db, [*earlier, step.job][:1])
    db.flush()
    return step


def _step_ended(db: Session, job: Job) -> None:
    if step := db.scalar(select(Step).filter_by(job_id=job.id)):
        step.rows = None
        jobs.release(db, waiting(db, step.stream)[:1])


STEP = jobs.JobKind("stream.step", "intan_app.work.streams.jobs:take_step", quick=True, ended=_step_ended)
