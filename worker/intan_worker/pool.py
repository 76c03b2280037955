"""A worker's threads: one per slot, one each for quick jobs and downloads, sweeper and housekeeper."""

import logging
import os
import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from joblib import cpu_count
from sqlalchemy.exc import DBAPIError

from intan_app import features, housekeeping
from intan_app.core import logs
from intan_app.core.downloads.service import BUILD
from intan_app.core.jobs import presence, protocol, wakeup
from intan_app.core.settings import settings
from intan_app.core.store.connection import store
from intan_worker import processes
from intan_worker.sandbox.self_test import find_sandbox
from intan_worker.supervisor import supervise

log = logging.getLogger(__name__)

Lane = tuple[bool, str | None]  # Whether its jobs are quick, and their kind if it takes only one.
QUICK, LONG, DOWNLOADS = (True, None), (False, None), (False, BUILD.name)


class Pool:
    def __init__(self) -> None:
        self.name = f"{socket.gethostname()}:{os.getpid()}"
        self.slots = settings().slots or cpu_count()  # It heeds a container's limit.
        self.sandbox = find_sandbox()
        self.stopping = threading.Event()
        self._bells = [threading.Event() for _ in range(self.slots + 2)]
        self._threads: list[threading.Thread] = []

    def start(self) -> None:
        features.load()
        self._repeat(self._sweep)
        processes.warm_up()
        # A download waits behind no run, and keeps no quick job waiting.
        served = [*[(QUICK, LONG)] * self.slots, (QUICK,), (DOWNLOADS,)]
        for bell, lanes in zip(self._bells, served, strict=True):
            self._repeat(partial(self._serve, bell, lanes))
        self._repeat(self._tidy)
        log.info("Worker %s is ready. Slots: %d.", self.name, self.slots)

    def wake(self) -> None:
        for bell in self._bells:
            bell.set()

    def stop(self) -> None:
        """Hand running jobs back to the queue."""
        self.stopping.set()
        self.wake()
        for thread in self._threads:
            thread.join()
        with suppress(DBAPIError), store().writing() as db:
            presence.leave(db, self.name)

    def _repeat(self, step: Callable[[], None]) -> None:
        def until_stopped() -> None:
            while not self.stopping.is_set():
                try:
                    step()
                except Exception:  # Most likely the database is restarting; leases cover what was in hand.
                    log.exception("The worker met an error and will try again.")
                    self.stopping.wait(1)

        self._threads.append(threading.Thread(target=until_stopped, daemon=True))
        self._threads[-1].start()

    def _serve(self, bell: threading.Event, lanes: tuple[Lane, ...]) -> None:
        bell.clear()
        if not self._run_next(lanes) and not self.stopping.is_set():
            bell.wait()

    def _run_next(self, lanes: tuple[Lane, ...]) -> bool:
        with store().writing() as db:
            claims = (protocol.claim(db, self.name, quick=quick, kind=kind) for quick, kind in lanes)
            claim = next(filter(None, claims), None)
        if claim:
            supervise(claim, self.stopping)
            logs.subject.set("-")
            wakeup.wanted.set()  # Its end may have queued other jobs.
        return claim is not None

    def _sweep(self) -> None:
        with store().writing() as db:
            presence.report(db, self.name, self.slots, self.sandbox)
            db.commit()
            protocol.sweep(db)
            if protocol.anything_waiting(db):  # The message may have been lost.
                self.wake()
        self.stopping.wait(min(settings().lease_seconds / 3, 3))

    def _tidy(self) -> None:
        try:
            housekeeping.tidy()
        finally:
            self.stopping.wait(housekeeping.EVERY_SECONDS)
