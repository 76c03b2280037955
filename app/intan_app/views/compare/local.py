"""`intan compare` runs the server's own path on a store that is thrown away, with a worker beside it."""

import os
import signal
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn
from sqlalchemy.orm import Session

from intan.messages import Refusal
from intan_app import features
from intan_app.core.jobs import wakeup
from intan_app.core.jobs.embedded import EmbeddedWorker
from intan_app.core.jobs.models import UNFINISHED, Job
from intan_app.core.jobs.protocol import CRASHED
from intan_app.core.settings import settings
from intan_app.core.store.connection import store
from intan_app.core.store.schema import ready_store
from intan_app.work.analyses.models import Analysis
from intan_app.work.datasets.models import Dataset
from intan_app.work.experiments.models import Experiment
from intan_app.work.own_algorithms.models import OwnAlgorithm

Subject = TypeVar("Subject", Dataset, Experiment, Analysis, OwnAlgorithm)


@contextmanager
def throwaway_store() -> Iterator[None]:
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that the user's table is not left behind.
    with tempfile.TemporaryDirectory(prefix="intan-") as home:
        os.environ.update(
            INTAN_HOME=home, INTAN_DATABASE_URL="", INTAN_BROKER_URL="", INTAN_LOG_LEVEL="CRITICAL"
        )
        settings.cache_clear()
        features.load()
        ready_store()
        worker = EmbeddedWorker(give_up=lambda: signal.raise_signal(signal.SIGTERM))
        wakeup.relay(worker.wake)
        try:
            yield
        except KeyboardInterrupt:
            if worker.exit_status is None:
                raise
            raise Refusal(CRASHED(status=worker.exit_status)) from None
        finally:
            worker.stop()


def finished(title: str, start: Callable[[Session], Subject]) -> int:
    """Queue what ``start`` makes, show its progress, and give its id; or refuse with why it failed."""
    with store().writing() as db:
        subject = start(db)
    console = Console(stderr=True)
    columns = (TextColumn("{task.description}", markup=False), BarColumn(), TimeElapsedColumn())
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as progress:
        bar = progress.add_task(title, total=1)
        while True:
            with store().reading() as db:
                subject = db.get_one(type(subject), subject.id)
                if (
                    error := subject.job.error
                    if isinstance(subject, Dataset | OwnAlgorithm)
                    else subject.error
                ):
                    raise Refusal(error)
                if subject.status not in UNFINISHED:
                    return subject.id
                jobs = _jobs_of(subject)
                progress.update(bar, completed=sum(job.share_done for job in jobs) / len(jobs))
            time.sleep(0.1)


def _jobs_of(subject: Dataset | OwnAlgorithm | Experiment | Analysis) -> list[Job]:
    if isinstance(subject, Dataset | OwnAlgorithm):
        return [subject.job]
    return [part.job for part in (subject.runs if isinstance(subject, Experiment) else subject.parts)]
