"""Which workers are alive."""

from sqlalchemy import ColumnElement, delete, exists, func, select, update
from sqlalchemy.orm import Session

from intan_app.core.jobs.models import Sandbox, Worker
from intan_app.core.settings import settings
from intan_app.core.store.base import database_clock

FORGET_AFTER_SECONDS = 24 * 3600


def report(db: Session, name: str, slots: int, sandbox: Sandbox | None = None) -> None:
    known = update(Worker).filter_by(name=name).values(slots=slots, sandbox=sandbox, seen=database_clock())
    if db.scalar(known.returning(Worker.name)) is None:
        db.execute(delete(Worker).where(Worker.seen < database_clock() - FORGET_AFTER_SECONDS))
        db.add(Worker(name=name, slots=slots, sandbox=sandbox, seen=database_clock()))


def leave(db: Session, name: str) -> None:
    db.execute(delete(Worker).filter_by(name=name))


def is_alive() -> ColumnElement[bool]:
    return Worker.seen > database_clock() - settings().lease_seconds


def anyone_alive(db: Session) -> bool:
    return bool(db.scalar(select(exists().where(is_alive()))))


def slots(db: Session) -> int:
    return db.scalar(select(func.sum(Worker.slots)).where(is_alive())) or 0
