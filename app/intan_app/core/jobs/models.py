from dataclasses import dataclass
from typing import Literal, Self

from sqlalchemy import ForeignKey, Index, Text, select
from sqlalchemy.orm import Mapped, Session, declared_attr, mapped_column, relationship

from intan.messages import Message
from intan_app.core.settings import SandboxKind
from intan_app.core.store.base import Base, CreatedAt, Json, Record

Status = Literal["queued", "running", "done", "failed", "cancelled"]
UNFINISHED: tuple[Status, ...] = ("queued", "running")


@dataclass(frozen=True)
class Interim:
    """What an unfinished job has found so far."""

    steps: int
    score: float | None


class Job(Record):
    __tablename__ = "jobs"
    __table_args__ = (
        Index(None, "status", "quick", "user_id"),
        Index(None, "user_id", "quick", "started"),
        Record.__table_args__,
    )

    kind: Mapped[str]
    project_id: Mapped[int] = mapped_column(ForeignKey("projects.id"), index=True)
    user_id: Mapped[int | None] = mapped_column(ForeignKey("users.id"))
    quick: Mapped[bool]
    held: Mapped[bool] = mapped_column(default=False)  # Queued, but waiting for something to be ready.
    status: Mapped[Status] = mapped_column(Text, default="queued")
    error: Mapped[Message | None] = mapped_column(Json(Message))
    steps_done: Mapped[int] = mapped_column(default=0)
    steps: Mapped[int] = mapped_column(default=0)
    interim: Mapped[Interim | None] = mapped_column(Json(Interim))
    attempt: Mapped[int] = mapped_column(default=0)  # Only the latest claim may write.
    losses: Mapped[int] = mapped_column(default=0)
    worker: Mapped[str | None]
    created_at: Mapped[CreatedAt]
    # Seconds on the database's clock.
    started: Mapped[float | None]
    lease_ends: Mapped[float | None]
    ended: Mapped[float | None]

    @property
    def share_done(self) -> float:
        if self.status not in UNFINISHED:
            return 1.0
        return self.steps_done / self.steps if self.steps else 0.0


@dataclass(frozen=True)
class Sandbox:
    """What confines uploaded code on a worker, or why nothing does."""

    kind: SandboxKind | None
    fault: Message | None = None


class Worker(Base):
    """A worker's sign of life."""

    __tablename__ = "workers"

    name: Mapped[str] = mapped_column(primary_key=True)
    slots: Mapped[int]
    sandbox: Mapped[Sandbox | None] = mapped_column(Json(Sandbox))
    seen: Mapped[float]  # Seconds on the database's clock.


class Worked:
    """A row that one job fills in, and whose status is that job's."""

    job_id: Mapped[int] = mapped_column(ForeignKey("jobs.id"), index=True)

    @declared_attr
    def job(cls) -> Mapped[Job]:
        return relationship(Job, lazy="joined", innerjoin=True)

    @property
    def status(self) -> Status:
        return self.job.status

    @classmethod
    def of_job(cls, db: Session, job_id: int) -> Self:
        return db.scalars(select(cls).where(cls.job_id == job_id)).one()
