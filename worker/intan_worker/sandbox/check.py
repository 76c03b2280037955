"""The job that tries a new upload on a tiny table."""

from dataclasses import replace

import numpy as np

from intan.messages import Refusal
from intan.own_algorithms.description import Description
from intan.own_algorithms.exchange import RUNNER
from intan_app.core.jobs.assignment import Assignment
from intan_app.core.store.connection import store
from intan_app.work.own_algorithms.models import Upload
from intan_worker.sandbox.box import configured_limits
from intan_worker.sandbox.runner import code_of

LONGEST_SECONDS = 60  # It runs in the lane where people wait.
ROWS, FEATURES = 60, 12


def check(job: Assignment) -> None:
    with store().reading() as db:
        upload = Upload.of_job(db, job.job_id)
        identity = upload.identity
    limits = configured_limits()
    with code_of(job, upload.id, replace(limits, seconds=min(limits.seconds, LONGEST_SECONDS))) as code:
        try:
            description = code.manifest().described(identity)
            RUNNER.set(code.answer)
            try_out(description)
        except Refusal:
            with store().writing() as db:
                db.get_one(Upload, upload.id).printed = code.printed
            raise
    with job.finishing() as db:
        upload = Upload.of_job(db, job.job_id)
        upload.description, upload.printed = description, code.printed


def try_out(description: Description) -> None:
    """Two classes, since some methods take no more. Only the form of the answer is judged."""
    y = np.arange(ROWS) % 2
    X = np.random.default_rng(0).normal(size=(ROWS, FEATURES)) / 2
    X[:, ::2] += 2 * y[:, None] - 1
    train, test = slice(ROWS * 4 // 5), slice(ROWS * 4 // 5, None)
    method = description.entry.create().fit(X[train], None if description.task == "clustering" else y[train])
    if hasattr(method, "predict"):
        method.predict(X[test])
