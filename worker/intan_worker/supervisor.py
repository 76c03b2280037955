"""Watch one job's process: renew its lease, and stop it on cancellation or at a limit."""

import logging
import tempfile
import threading
import time
from collections.abc import Sequence
from pathlib import Path

from sqlalchemy.exc import DBAPIError

from intan.messages import Message, phrase
from intan_app.core import logs
from intan_app.core.errors import DISK_FULL
from intan_app.core.jobs import protocol
from intan_app.core.settings import settings
from intan_app.core.store.connection import is_disk_full, store
from intan_worker import child, processes

log = logging.getLogger(__name__)

POLL_SECONDS = 0.1
HEARTBEAT_SECONDS = 0.5
SIGNAL_SECONDS = 1

OVER_MEMORY = phrase(
    "job_over_memory", "It was stopped at the memory limit of {megabytes} MB (INTAN_JOB_MEMORY_BYTES)."
)


def supervise(claim: protocol.Claim, stopping: threading.Event) -> None:
    logs.subject.set(f"job {claim.job_id}.{claim.attempt}")
    started = time.monotonic()
    try:
        error, stopped = _run(claim, stopping)
    except OSError as fault:
        if not is_disk_full(fault):
            raise
        error, stopped = DISK_FULL(), False
    if error or stopped:
        with store().writing() as db:
            if error and error.code == protocol.CRASHED.code:
                protocol.crashed(db, claim, error)
            elif error:
                protocol.fail(db, claim, error)
            else:
                stopped = protocol.hand_back(db, claim)
    outcome = error.code if error else "handed back" if stopped else "ended"
    log.info("%s %s after %.2f s", claim.kind, outcome, time.monotonic() - started)


def _run(claim: protocol.Claim, stopping: threading.Event) -> tuple[Message | None, bool]:
    """The failure that the process could not record itself, and whether it was stopped."""
    progress = processes.context.RawArray("i", 2)
    with tempfile.TemporaryDirectory(dir=settings().folder("scratch"), ignore_cleanup_errors=True) as folder:
        process = processes.Child(child.perform, claim, progress, Path(folder))
        try:
            error = _watch(process, claim, progress, stopping)
        finally:
            killed = not process.has_ended(timeout=0)
            status = process.finish(kill=killed)
    if error or killed or status in (0, child.STORE_AWAY):
        return error, killed
    # A service manager signals every process at once, and the child may be the first to hear.
    if stopping.wait(SIGNAL_SECONDS):
        return None, True
    return protocol.CRASHED(status=status), False


def _watch(
    process: processes.Child, claim: protocol.Claim, progress: Sequence[int], stopping: threading.Event
) -> Message | None:
    """Return when the process ends or must be ended; with a message if it broke a limit."""
    memory_limit = settings().job_memory_bytes or processes.machine_memory() // 2
    started = renewed = time.monotonic()
    while not process.has_ended(POLL_SECONDS) and not stopping.is_set():
        if time.monotonic() - started > settings().job_seconds:
            return protocol.OVER_TIME(seconds=settings().job_seconds)
        if process.memory() > memory_limit:
            return OVER_MEMORY(megabytes=memory_limit // 2**20)
        if time.monotonic() - renewed > HEARTBEAT_SECONDS:
            renewed = time.monotonic()
            if not _still_ours(claim, progress):
                break
    return None


def _still_ours(claim: protocol.Claim, progress: Sequence[int]) -> bool:
    try:
        with store().writing() as db:
            return protocol.renew(db, claim, *progress)
    except DBAPIError:  # Work on: if the lease lapses meanwhile, the fence refuses the result.
        log.warning("Could not renew the lease.")
        return True
