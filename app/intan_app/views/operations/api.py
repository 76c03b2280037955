from fastapi import APIRouter
from pydantic import BaseModel
from sqlalchemy import func, select, text
from sqlalchemy.orm import Session

from intan_app.core.blobs.models import Blob
from intan_app.core.jobs import presence
from intan_app.core.jobs.models import UNFINISHED, Job, Worker
from intan_app.core.store.base import database_clock, now
from intan_app.core.store.connection import store
from intan_app.core.web.dependencies import Db
from intan_app.team.accounts.identity import Admin, CurrentUser
from intan_app.team.accounts.models import User

router = APIRouter(tags=["Administration"])


class WorkerView(BaseModel):
    name: str
    slots: int
    running: int
    alive: bool
    silent_seconds: float


class QueueView(BaseModel):
    """One user's unfinished jobs."""

    user: str | None
    queued: int
    running: int
    oldest_seconds: float


class StorageView(BaseModel):
    database_bytes: int
    file_bytes: int  # Uploads, tables and predictions, which are part of the database.
    files: int


class ServerStatus(BaseModel):
    workers: list[WorkerView]
    queue: list[QueueView]
    storage: StorageView


class Workforce(BaseModel):
    any_alive: bool


@router.get("/status")
def get_status(_admin: Admin, db: Db) -> ServerStatus:
    """Get the workers, each user's queue and the size of the store."""
    return server_status(db)


@router.get("/workers")
def get_workforce(_user: CurrentUser, db: Db) -> Workforce:
    """Learn whether any worker is there to run what is queued."""
    return Workforce(any_alive=presence.anyone_alive(db))


def server_status(db: Session) -> ServerStatus:
    return ServerStatus(workers=_workers(db), queue=_queue(db), storage=_storage(db))


def _workers(db: Session) -> list[WorkerView]:
    running = select(func.count()).where(Job.status == "running", Job.worker == Worker.name)
    rows = select(
        Worker.name,
        Worker.slots,
        running.scalar_subquery().label("running"),
        presence.is_alive().label("alive"),
        (database_clock() - Worker.seen).label("silent_seconds"),
    )
    return [WorkerView(**row) for row in db.execute(rows.order_by(Worker.name)).mappings()]


def _queue(db: Session) -> list[QueueView]:
    waiting, busy = (func.count().filter(Job.status == status) for status in ("queued", "running"))
    rows = db.execute(
        select(User.name, func.min(Job.created_at), waiting, busy)
        .outerjoin_from(Job, User)
        .where(Job.status.in_(UNFINISHED))
        .group_by(User.name)
        .order_by(User.name)
    )
    return [
        QueueView(user=name, queued=queued, running=running, oldest_seconds=(now() - oldest).total_seconds())
        for name, oldest, queued, running in rows
    ]


def _storage(db: Session) -> StorageView:
    files, file_bytes = db.execute(select(func.count(), func.coalesce(func.sum(Blob.size), 0))).one()
    size = (
        "SELECT page_count * page_size FROM pragma_page_count(), pragma_page_size()"
        if store().is_sqlite
        else "SELECT pg_database_size(current_database())"
    )
    return StorageView(database_bytes=db.scalar(text(size)), file_bytes=int(file_bytes), files=files)
