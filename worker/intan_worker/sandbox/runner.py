"""The one way by which a job reaches an own algorithm's code, and the job that checks a new one."""

import hashlib
import signal
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np

from intan.evaluation.plan import Step
from intan.messages import Refusal
from intan.own_algorithms.description import KINDS, Description, title_of
from intan.own_algorithms.exchange import RUNNER, Answer, Question
from intan.tables.files import readable
from intan_app.core.blobs import cache
from intan_app.core.jobs.assignment import Assignment
from intan_app.core.jobs.models import Job, Worker
from intan_app.core.store.connection import store
from intan_app.work.own_algorithms import access
from intan_app.work.own_algorithms.models import OwnAlgorithm
from intan_worker.sandbox.box import configured_limits
from intan_worker.sandbox.code import Code
from intan_worker.sandbox.self_test import find_sandbox
from intan_worker.sandbox.watch import Limits

LONGEST_SECONDS = 60  # It runs in the lane where people wait.
ROWS, FEATURES = 60, 12


@contextmanager
def own_algorithms_at_hand(job: Assignment) -> Iterator[None]:
    """Let the job's pipelines ask uploaded code. A sandbox starts only when one does."""
    opened: dict[int, Code] = {}
    with ExitStack() as stack:

        def answer(question: Question) -> Answer:
            id = question.algorithm.id
            if id not in opened:
                opened[id] = stack.enter_context(code_of(job, id, configured_limits()))
            return opened[id].answer(question)

        stack.callback(RUNNER.reset, RUNNER.set(answer))
        yield


@contextmanager
def code_of(job: Assignment, algorithm_id: int, limits: Limits) -> Iterator[Code]:
    """Whatever kind of job asks, the code must be of its project, and its user allowed to run code."""
    with store().reading() as db:
        row = db.get_one(Job, job.job_id)
        algorithm = access.in_project(db, row.project_id, algorithm_id)
        access.require_permission(db, row.user_id)
        sandbox, source = db.get_one(Worker, row.worker).sandbox, cache.path(db, algorithm.source)
    if sandbox is None or sandbox.kind is None:
        raise Refusal(access.NO_SANDBOX(cause=sandbox.fault if sandbox else ""))
    folder = Path(job.folder, f"algorithm-{algorithm_id}")
    code = Code(sandbox.kind, limits, folder, source, algorithm.filename, algorithm.title)
    try:
        yield code
    finally:
        code.close()


def check(job: Assignment) -> None:
    """Try a new algorithm on a tiny table."""
    with store().reading() as db:
        algorithm = OwnAlgorithm.of_job(db, job.job_id)
        identity = algorithm.identity
    limits = configured_limits()
    with code_of(job, algorithm.id, replace(limits, seconds=min(limits.seconds, LONGEST_SECONDS))) as code:
        try:
            description = code.manifest().described(identity)
            RUNNER.set(code.answer)
            try_out(description)
        except Refusal:
            with store().writing() as db:
                db.get_one(OwnAlgorithm, algorithm.id).printed = code.printed
            raise
    with job.finishing() as db:
        algorithm = OwnAlgorithm.of_job(db, job.job_id)
        algorithm.description, algorithm.printed = description, code.printed


@contextmanager
def own_files(paths: Sequence[str]) -> Iterator[dict[str, Step]]:
    """For `intan compare`: each file checked and confined as on a server, with nothing stored."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that no copy of the table is left behind.
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="intan-")))
        sandbox, opened, steps = find_sandbox(folder), list[Code](), dict[str, Step]()
        if sandbox.kind is None:
            raise Refusal(access.NO_SANDBOX(cause=sandbox.fault))
        RUNNER.set(lambda question: opened[question.algorithm.id - 1].answer(question))
        for id, given in enumerate(paths, 1):
            path = readable(Path(given).expanduser())
            version = 1 + sum(Path(earlier).stem == path.stem for earlier in steps)
            kind, digest = KINDS[path.suffix.lower()], hashlib.sha256(path.read_bytes()).hexdigest()
            title = title_of(kind, path.stem, version)
            opened.append(Code(sandbox.kind, configured_limits(), folder / str(id), path, path.name, title))
            stack.callback(opened[-1].close)
            identity = {"id": id, "name": path.stem, "version": version, "kind": kind, "sha256": digest}
            description = opened[-1].manifest().described(identity)
            try_out(description)
            steps[given] = Step(description.key, upload=description)
        yield steps


def try_out(description: Description) -> None:
    """Two classes, since some methods take no more. Only the form of the answer is judged."""
    y = np.arange(ROWS) % 2
    X = np.random.default_rng(0).normal(size=(ROWS, FEATURES)) / 2
    X[:, ::2] += 2 * y[:, None] - 1
    train, test = slice(ROWS * 4 // 5), slice(ROWS * 4 // 5, None)
    method = description.entry.create().fit(X[train], y[train])
    if hasattr(method, "predict"):
        method.predict(X[test])
