"""Chores that every worker does now and then."""

import shutil
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from functools import cache

from sqlalchemy import ColumnElement
from sqlalchemy.orm import Session

from intan.discovery import modules_in
from intan_app.core.blobs import cache as blob_cache
from intan_app.core.blobs import service as blobs
from intan_app.core.jobs.models import Job
from intan_app.core.settings import settings
from intan_app.core.store.base import now
from intan_app.core.store.connection import store
from intan_app.core.store.schema import load_models

EVERY_SECONDS = 600
LEFTOVERS_KEPT_FOR = timedelta(days=1)


@cache
def load_features() -> None:
    """Import every feature's tables and job kinds."""
    load_models()
    modules_in("intan_app", "*/*/service.py")


def tidy() -> None:
    """Call each ``tidy(db)`` that a feature's service has, then free what nothing needs any more."""
    with store().writing() as db:
        for chore in _hooks("tidy"):
            chore(db)
            db.commit()
        drop_old_leftovers(db)
        db.commit()
        blobs.sweep(db)
    tidy_files()


def drop_old_leftovers(db: Session) -> None:
    drop_leftovers(db, Job.created_at < now() - LEFTOVERS_KEPT_FOR)


def drop_leftovers(db: Session, of_jobs: ColumnElement[bool]) -> None:
    """Delete what these jobs left that no list shows, such as a file that could not be read."""
    for drop in _hooks("drop_leftovers"):
        drop(db, of_jobs)


def tidy_files() -> None:
    """This machine's share, which a web server without a worker beside it must do too."""
    with store().reading() as db:
        blob_cache.trim(db)
    for folder in settings().folder("scratch").iterdir():  # Left by a process that was killed.
        with suppress(FileNotFoundError):
            if folder.stat().st_mtime < time.time() - 2 * settings().job_seconds:
                shutil.rmtree(folder, ignore_errors=True)


def _hooks(name: str) -> list[Callable[..., None]]:
    return [
        getattr(service, name)
        for service in modules_in("intan_app", "*/*/service.py")
        if hasattr(service, name)
    ]
