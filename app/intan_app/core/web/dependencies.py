"""The request's transaction, and the parameter types that many routes take."""

import threading
import time
from asyncio import Semaphore
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack
from typing import Annotated, Protocol

from anyio import from_thread
from fastapi import Depends, Path, Query, Request
from fastapi.concurrency import contextmanager_in_threadpool
from pydantic import Field, StringConstraints
from sqlalchemy.orm import Session

from intan_app.core.jobs.models import UNFINISHED, Status
from intan_app.core.settings import settings
from intan_app.core.store.connection import stop_writing, store

# Requests queue for the database here, where waiting takes neither a thread nor a connection. One passes
# through several threads while it holds its connection or SQLite's write lock; were every thread taken by
# requests that wait for those, it could never finish. The turns together are fewer than the connections, and
# each kind has its own, so that no flood of one kind stops another.
READS, WRITES, UPLOADS, DOWNLOADS = Semaphore(16), Semaphore(6), Semaphore(4), Semaphore(2)
stopping = threading.Event()  # The server is shutting down, so held replies go out now.
SAFE_METHODS = ("GET", "HEAD")
END_TURN = "end_turn"
LARGEST_ID = 2**31 - 1
LONGEST_PROSE = 10_000
NO_NUL = r"^[^\x00]*$"  # PostgreSQL cannot store it.


def is_upload(request: Request) -> bool:
    return request.headers.get("content-type", "").startswith("multipart/")


def full_link(request: Request, path: str) -> str:
    """One that works outside the page."""
    return settings().address(path, default=str(request.base_url))


def _turns_for(request: Request) -> Semaphore:
    if request.method in SAFE_METHODS:
        return READS
    return UPLOADS if is_upload(request) else WRITES


async def _transaction(request: Request) -> AsyncIterator[Session]:
    async with AsyncExitStack() as turn, AsyncExitStack() as stack:
        await turn.enter_async_context(_turns_for(request))
        if request.method in SAFE_METHODS:  # Opening and closing a reader never waits, so it needs no thread.
            db = stack.enter_context(store().reading())
        else:
            db = await stack.enter_async_context(contextmanager_in_threadpool(store().writing()))
        db.info[END_TURN] = turn.aclose
        request.state.db = db  # For slots, which read what they show themselves.
        yield db


# Function scope commits before the response leaves.
Db = Annotated[Session, Depends(_transaction, scope="function")]
Id = Annotated[int, Field(ge=1, le=LARGEST_ID)]
PathId = Annotated[int, Path(ge=1, le=LARGEST_ID)]
Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200, pattern=NO_NUL)]
Prose = Annotated[str, StringConstraints(strip_whitespace=True, max_length=LONGEST_PROSE, pattern=NO_NUL)]
Wait = Annotated[
    float,
    Query(
        ge=0,
        allow_inf_nan=False,
        description="Hold the reply until it ends, or this many seconds.",
        examples=[60],
    ),
]

THREADS = 200
LONGEST_WAIT_SECONDS = 3600
_waiting_room = threading.Semaphore(THREADS // 2)


class HasStatus(Protocol):
    @property
    def status(self) -> Status: ...


def wait_until_ended(db: Session, subject: HasStatus, seconds: float) -> None:
    """Serve ``?wait=`` with no connection or turn in hand. When too many wait, the reply is not held."""
    db.flush()
    if not seconds or subject.status not in UNFINISHED or not _waiting_room.acquire(blocking=False):
        return
    try:
        started, seconds = time.monotonic(), min(seconds, LONGEST_WAIT_SECONDS)
        stop_writing(db)
        from_thread.run(db.info[END_TURN])
        while subject.status in UNFINISHED and (waited := time.monotonic() - started) < seconds:
            db.commit()
            if stopping.wait(min(0.03 + waited / 50, 0.5)):
                seconds = 0
            db.expire_all()
    finally:
        _waiting_room.release()
