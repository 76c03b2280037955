"""What runs inside a job's own process."""

import logging
import multiprocessing
import os
import signal
import sys
import tempfile
import threading
from collections.abc import MutableSequence
from pathlib import Path
from pkgutil import resolve_name

from sqlalchemy.exc import DBAPIError, OperationalError

from intan.evaluation.results import failure_of
from intan.messages import Message, Refusal
from intan_app import features
from intan_app.core import logs
from intan_app.core.downloads.service import BUILD
from intan_app.core.errors import DISK_FULL
from intan_app.core.feature import installed
from intan_app.core.jobs import protocol
from intan_app.core.jobs.assignment import Assignment, Superseded
from intan_app.core.store.connection import is_disk_full, store
from intan_worker.sandbox.runner import check, own_algorithms_at_hand

log = logging.getLogger(__name__)

LONG_JOB_NICENESS = 15  # Pages, quick jobs and downloads go first.
STORE_AWAY = 75  # The exit status that leaves the job to its lease, and so to another attempt.


def perform(claim: protocol.Claim, progress: MutableSequence[int], folder: Path) -> None:
    # A group, not a session: Linux shares the CPU equally between sessions, whatever their priority.
    os.setpgid(0, 0)
    threading.Thread(target=_die_with_parent, daemon=True).start()
    logs.start_logging()
    logs.subject.set(f"job {claim.job_id}.{claim.attempt}")
    features.load()
    tempfile.tempdir = str(folder)
    if (kind := installed.job_kinds.get(claim.kind)) and not (kind.quick or kind is BUILD):
        os.nice(LONG_JOB_NICENESS)

    def report(done: int, total: int) -> None:
        progress[:] = [done, total]

    try:
        if error := _attempt(Assignment(claim, report, folder)):
            log.info("It failed: %s", error.code)
            with store().writing() as db:
                protocol.fail(db, claim, error)
    except DBAPIError:
        log.exception("Could not reach the database.")
        sys.exit(STORE_AWAY)


def _attempt(assignment: Assignment) -> Message | None:
    try:
        with own_algorithms_at_hand(assignment):
            work = installed.job_kinds[assignment.claim.kind].work
            (resolve_name(work) if work else check)(assignment)
    except Superseded:
        log.info("The result came too late and was dropped.")
    except Refusal as refusal:
        return refusal.message
    except Exception as error:
        if is_disk_full(error):
            return DISK_FULL()
        if isinstance(error, DBAPIError) and (
            isinstance(error, OperationalError) or error.connection_invalidated
        ):
            raise
        log.exception("The job failed.")
        return failure_of(error)
    return None


def _die_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os.killpg(0, signal.SIGKILL)
