"""Blobs as local files named by their hash, for memory-mapping. Any of them may be deleted at any time."""

import os
import time
from contextlib import suppress
from pathlib import Path
from uuid import uuid4

from sqlalchemy import select
from sqlalchemy.orm import Session

from intan_app.core.blobs.models import Blob
from intan_app.core.blobs.service import chunks
from intan_app.core.settings import settings

# Every whole file's time of change, which any later write replaces. Hashing on each use would cost seconds.
SEAL = 1_000_000_000


def path(db: Session, blob: Blob) -> Path:
    cached = settings().folder("cache") / (blob.sha256 or "empty")
    with suppress(FileNotFoundError):
        facts = cached.stat()
        if (facts.st_size, facts.st_mtime) == (blob.size, SEAL):
            os.utime(cached, (time.time(), SEAL))
            return cached
    partial = cached.with_suffix(f".{uuid4().hex}")
    try:
        with partial.open("wb") as file:
            file.writelines(chunks(db, blob))
            file.flush()
            os.fsync(file.fileno())  # A power cut must not leave a wrong file under the right name.
        os.utime(partial, (time.time(), SEAL))
        return partial.replace(cached)
    finally:
        partial.unlink(missing_ok=True)


def trim(db: Session) -> None:
    """Drop the files of deleted blobs, then the least recently used ones beyond the size limit."""
    in_use_since = time.time() - settings().job_seconds
    room = settings().cache_bytes
    with suppress(FileNotFoundError):  # Another process is trimming too.
        files = [(file.stat(), file) for file in settings().folder("cache").iterdir()]
        # Asked after the listing, so that a blob stored meanwhile keeps its file.
        stored = set(db.scalars(select(Blob.sha256)))
        for facts, file in sorted(files, key=lambda pair: -_last_use(pair[0])):
            room -= facts.st_size
            idle = _last_use(facts) < in_use_since
            if file.stem not in stored or (idle and (room < 0 or file.suffix)):
                file.unlink()


def _last_use(facts: os.stat_result) -> float:
    return max(facts.st_atime, facts.st_mtime)
