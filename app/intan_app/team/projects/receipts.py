"""A request that is sent again with the same ``Idempotency-Key`` gets what the first one made."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from typing import Annotated, TypeVar

from fastapi import Depends, Header, Request
from sqlalchemy import ForeignKey, delete
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Mapped, Session, mapped_column

from intan_app.core.store.base import Base, CreatedAt, Record, now
from intan_app.core.web.dependencies import Db
from intan_app.team.accounts.identity import CurrentUser
from intan_app.team.accounts.models import User
from intan_app.team.projects.service import load

KEPT_FOR = timedelta(days=1)

Made = TypeVar("Made", bound=Record)
Key = Annotated[
    str | None,
    Header(max_length=200, description="Any unique text. Sent again within a day, it makes nothing new."),
]


class Receipt(Base):
    __tablename__ = "receipts"

    user_id: Mapped[int] = mapped_column(ForeignKey("users.id", ondelete="CASCADE"), primary_key=True)
    key: Mapped[str] = mapped_column(primary_key=True)  # A hash of the path and the client's key.
    made_id: Mapped[int]
    created_at: Mapped[CreatedAt]


@dataclass(frozen=True)
class _Once:
    db: Session
    user: User
    key: str | None

    def __call__(self, kind: type[Made], make: Callable[[], Made]) -> Made:
        if self.key is None:
            return make()
        if earlier := self._earlier(kind):
            return earlier
        made = make()
        self.db.flush()
        try:
            self.db.add(Receipt(user_id=self.user.id, key=self.key, made_id=made.id))
            self.db.flush()
        except IntegrityError:  # The first request was still under way.
            self.db.rollback()
            if (earlier := self._earlier(kind)) is None:
                raise
            return earlier
        return made

    def _earlier(self, kind: type[Made]) -> Made | None:
        receipt = self.db.get(Receipt, (self.user.id, self.key))
        return load(self.db, self.user, kind, receipt.made_id) if receipt else None


async def _once(request: Request, user: CurrentUser, db: Db, idempotency_key: Key = None) -> _Once:
    digest = hashlib.sha256(f"{request.url.path} {idempotency_key}".encode()).hexdigest()
    return _Once(db, user, digest if idempotency_key else None)


Once = Annotated[_Once, Depends(_once)]


def tidy(db: Session) -> None:
    db.execute(delete(Receipt).where(Receipt.created_at < now() - KEPT_FOR))
