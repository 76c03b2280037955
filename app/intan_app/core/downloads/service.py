"""A reply that queues a job, waits for the file that it writes, sends it and deletes it."""

import asyncio
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, Protocol

from fastapi import Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import HTMLResponse, Response
from sqlalchemy import ColumnElement, ForeignKey, delete, select
from sqlalchemy.orm import Mapped, Session, mapped_column, relationship
from starlette.types import Receive, Scope, Send

from intan import i18n
from intan.messages import Message, Refusal, phrase
from intan_app.core.blobs import service as blobs
from intan_app.core.blobs.models import Blob
from intan_app.core.errors import Denied, status_of
from intan_app.core.jobs import presence
from intan_app.core.jobs import service as jobs
from intan_app.core.jobs.assignment import Assignment
from intan_app.core.jobs.models import UNFINISHED, Job, Worked
from intan_app.core.settings import settings
from intan_app.core.store.base import Json, Record, now
from intan_app.core.store.connection import store
from intan_app.core.web.dependencies import DOWNLOADS, stopping
from intan_app.core.web.downloads import download

BUILD = jobs.JobKind("download", f"{__name__}:build")  # Every worker keeps a slot for this kind.
Writer = Callable[..., None] | str  # As "module:function" if the web process must not import its module.
POLLS_A_SECOND = 30  # By all who wait together, so that asking does not starve the building.
BUILT_PART = b"<!-- built by a job -->"
ABANDONED_AFTER = timedelta(hours=6)

STOPPING = phrase("download_stopping", "The server is stopping, so the file cannot be made. Try again later.")
NO_WORKER = phrase("download_no_worker", "No worker is running, so the file cannot be made. Try again later.")


@dataclass(frozen=True)
class Refused:
    status: int
    message: Message
    field: str | None = None

    def error(self) -> Denied:
        error = Denied(self.message, self.field)
        error.status = self.status
        return error


class Download(Worked, Record):
    __tablename__ = "downloads"

    writer: Mapped[str]  # "module:function"
    arguments: Mapped[list[Any]] = mapped_column(Json())
    language: Mapped[str]
    file_id: Mapped[int | None] = mapped_column(ForeignKey("blobs.id"), index=True)
    refused: Mapped[Refused | None] = mapped_column(Json(Refused))

    file: Mapped[Blob | None] = relationship()


class InProject(Protocol):
    @property
    def project_id(self) -> int: ...


class BuiltFile(Response):
    """What ``write(db, path, *arguments)`` makes in a job. With no ``name`` it is shown, not saved.

    It waits after the route has ended, and so holds neither a thread nor a database connection.
    """

    def __init__(
        self, subject: InProject, name: str | None, suffix: str, write: Writer, *arguments: Any
    ) -> None:
        super().__init__(headers={"Accept-Ranges": "none"})  # Each request builds the file anew.
        del self.headers["content-length"]
        self.project_id, self.name, self.suffix = subject.project_id, name, suffix
        writer = write if isinstance(write, str) else f"{write.__module__}:{write.__name__}"
        self.asked = Download(writer=writer, arguments=list(arguments), language=i18n.reader.get().code)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request, started = Request(scope, receive), time.monotonic()
        user = scope.get("state", {}).get("me")
        await _in_turn(self._queue, user and user.id)
        _awaited.add(self)
        try:
            while not (reply := await _in_turn(self._reply, waited := time.monotonic() - started)):
                if await request.is_disconnected():
                    await Response(status_code=499)(scope, receive, send)
                    return
                await asyncio.sleep(max(min(waited / 20, 0.5), len(_awaited) / POLLS_A_SECOND))
        finally:
            _awaited.remove(self)
            await _in_turn(self._forget)
        reply.headers.update(self.headers)
        whole = [header for header in scope["headers"] if header[0] != b"range"]
        await reply({**scope, "headers": whole}, receive, send)

    def _queue(self, user_id: int | None) -> None:
        with store().writing() as db:
            self.asked.job = jobs.enqueue(db, BUILD, self.project_id, user_id)
            db.add(self.asked)

    def _reply(self, waited: float) -> Response | None:
        with store().reading() as db:
            found = db.get_one(Download, self.asked.id)
            if found.status in UNFINISHED:
                if stopping.is_set():
                    raise Refused(503, STOPPING()).error()
                if waited > settings().lease_seconds and not presence.anyone_alive(db):
                    raise Refused(503, NO_WORKER()).error()
                return None
            if (blob := found.file) is None:
                raise (found.refused or Refused(500, found.job.error or NO_WORKER())).error()
            return self._carrying(blobs.chunks(db, blob))

    def _carrying(self, chunks: Iterable[bytes]) -> Response:
        def copy(path: Path) -> None:
            with path.open("wb") as file:
                file.writelines(chunks)

        return download(self.name, self.suffix, copy)

    def _forget(self) -> None:
        with store().writing() as db:
            _drop(db, Job.id == self.asked.job_id)


class BuiltPage(BuiltFile):
    """A page in which the markup that a job writes takes the place of the comment ``BUILT_PART``."""

    def __init__(self, subject: InProject, page: Response, write: Writer, *arguments: Any) -> None:
        super().__init__(subject, None, ".html", write, *arguments)
        self.page = bytes(page.body)

    def _carrying(self, chunks: Iterable[bytes]) -> Response:
        return HTMLResponse(self.page.replace(BUILT_PART, b"".join(chunks), 1))


_awaited: set[BuiltFile] = set()


async def _in_turn(step: Callable[..., Any], *arguments: Any) -> Any:
    async with DOWNLOADS:
        return await run_in_threadpool(step, *arguments)


def build(job: Assignment) -> None:
    with store().reading() as db:
        asked, path, refused = Download.of_job(db, job.job_id), job.folder / "download", None
        i18n.reader.set(i18n.language(asked.language))
        try:
            resolve_name(asked.writer)(db, path, *asked.arguments)
        except Refusal as refusal:
            refused = Refused(status_of(refusal), refusal.message, refusal.field)
    file_id = None if refused else blobs.save(path).id
    with job.finishing() as db:
        asked = Download.of_job(db, job.job_id)
        asked.file_id, asked.refused = file_id, refused


def tidy(db: Session) -> None:
    """Drop what a web process that was killed left behind."""
    _drop(db, Job.created_at < now() - ABANDONED_AFTER)


def _drop(db: Session, of_jobs: ColumnElement[bool]) -> None:
    """A worker that holds one of the jobs finds its claim gone."""
    for job_id in db.scalars(select(Job.id).where(Job.kind == BUILD.name, of_jobs).with_for_update()).all():
        file_id = db.scalar(delete(Download).filter_by(job_id=job_id).returning(Download.file_id))
        db.execute(delete(Job).filter_by(id=job_id))
        db.execute(delete(Blob).filter_by(id=file_id))
