"""The one door through which a job reaches uploaded code."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from intan.messages import Refusal
from intan.own_algorithms.exchange import RUNNER, Answer, Question
from intan_app.core.blobs import cache
from intan_app.core.jobs.assignment import Assignment
from intan_app.core.jobs.models import Job, Worker
from intan_app.core.store.connection import store
from intan_app.work.own_algorithms import access, phrases
from intan_worker.sandbox.box import configured_limits
from intan_worker.sandbox.code import Code
from intan_worker.sandbox.watch import Limits


@contextmanager
def uploads_at_hand(job: Assignment) -> Iterator[None]:
    """Let the job's pipelines ask uploaded code. A sandbox starts only when one does."""
    opened: dict[int, Code] = {}
    with ExitStack() as stack:

        def answer(question: Question) -> Answer:
            id = question.upload.id
            if id not in opened:
                opened[id] = stack.enter_context(code_of(job, id, configured_limits()))
            return opened[id].answer(question)

        stack.callback(RUNNER.reset, RUNNER.set(answer))
        yield


@contextmanager
def code_of(job: Assignment, upload_id: int, limits: Limits) -> Iterator[Code]:
    """Whatever kind of job asks, the code must be of its project, and its user allowed to run code."""
    with store().reading() as db:
        row = db.get_one(Job, job.job_id)
        upload = access.in_project(db, row.project_id, upload_id)
        access.require_permission(db, row.user_id)
        sandbox, source = db.get_one(Worker, row.worker).sandbox, cache.path(db, upload.source)
    if sandbox is None or sandbox.kind is None:
        raise Refusal(phrases.NO_SANDBOX(cause=sandbox.fault if sandbox else ""))
    folder = Path(job.folder, f"upload-{upload_id}")
    code = Code(sandbox.kind, limits, folder, source, upload.filename, upload.title)
    try:
        yield code
    finally:
        code.close()
