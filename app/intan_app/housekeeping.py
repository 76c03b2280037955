"""Chores that every worker does now and then."""

import shutil
import time
from contextlib import suppress
from datetime import timedelta

from sqlalchemy.orm import Session

from intan_app.core.blobs import cache as blob_cache
from intan_app.core.blobs import service as blobs
from intan_app.core.feature import installed
from intan_app.core.jobs.models import Job
from intan_app.core.settings import settings
from intan_app.core.store.base import now
from intan_app.core.store.connection import store

EVERY_SECONDS = 600
LEFTOVERS_KEPT_FOR = timedelta(days=1)


def tidy() -> None:
    """Do each feature's chores, then free what nothing needs any more."""
    with store().writing() as db:
        for chore in installed.tidy:
            chore(db)
            db.commit()
        drop_old_leftovers(db)
        db.commit()
        blobs.sweep(db)
    tidy_files()


def drop_old_leftovers(db: Session) -> None:
    for drop in installed.drop_leftovers:
        drop(db, Job.created_at < now() - LEFTOVERS_KEPT_FOR)


def tidy_files() -> None:
    """This machine's share, which a web server without a worker beside it must do too."""
    with store().reading() as db:
        blob_cache.trim(db)
    for folder in settings().folder("scratch").iterdir():  # Left by a process that was killed.
        with suppress(FileNotFoundError):
            if folder.stat().st_mtime < time.time() - 2 * settings().job_seconds:
                shutil.rmtree(folder, ignore_errors=True)
