"""Write blobs chunk by chunk, and read them back."""

import hashlib
import io
from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path, PureWindowsPath
from typing import IO, Any, BinaryIO, Protocol

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import ColumnElement, delete, insert, select
from sqlalchemy.orm import Session

from intan.evaluation.results import Arrays
from intan.messages import Refusal, phrase
from intan_app.core.blobs.models import Blob, Chunk
from intan_app.core.settings import settings
from intan_app.core.store.base import now
from intan_app.core.store.connection import store

CHUNK_BYTES = 4 * 2**20
UNPUBLISHED_GRACE = timedelta(hours=1)
LONGEST_NAME = 200

EMPTY_UPLOAD = phrase("empty_upload", "The file {name:q} is empty.")


class SentFile(Protocol):
    file: BinaryIO
    filename: str | None


def put(db: Session, source: IO[bytes]) -> Blob:
    """Store the bytes. Each chunk is committed, so call this before changing anything else in ``db``."""
    blob, digest = Blob(size=0), hashlib.sha256()
    db.add(blob)
    for position, data in enumerate(iter(lambda: source.read(CHUNK_BYTES), b"")):
        digest.update(data)
        blob.size, blob.sha256, blob.written_at = blob.size + len(data), digest.hexdigest(), now()
        db.flush()
        db.execute(insert(Chunk), {"blob_id": blob.id, "position": position, "data": data})
        db.commit()
    db.commit()
    return blob


def chunks(db: Session, blob: Blob) -> Iterator[bytes]:
    for position in range(-(-blob.size // CHUNK_BYTES)):
        yield db.scalars(select(Chunk.data).filter_by(blob_id=blob.id, position=position)).one()


def content(db: Session, blob: Blob) -> bytes:
    return b"".join(chunks(db, blob))


def save(source: Path | bytes) -> Blob:
    """``put`` for a job, which holds no transaction while it computes."""
    with (
        store().writing() as db,
        source.open("rb") if isinstance(source, Path) else io.BytesIO(source) as file,
    ):
        return put(db, file)


def save_arrays(arrays: Arrays) -> Blob:
    np.savez_compressed(packed := io.BytesIO(), allow_pickle=False, **arrays)
    return save(packed.getvalue())


def arrays(db: Session, blob: Blob) -> dict[str, NDArray[Any]]:
    with np.load(io.BytesIO(content(db, blob)), allow_pickle=False) as packed:
        return dict(packed)


def sweep(db: Session, among: ColumnElement[bool] | None = None) -> None:
    """Delete blobs that nothing refers to: those ``among``, else all too old to be still on their way in."""
    among = Blob.written_at < now() - UNPUBLISHED_GRACE if among is None else among
    for blob_id in db.scalars(select(Blob.id).where(among, Blob.unreferenced())).all():
        db.execute(delete(Blob).where(Blob.id == blob_id, Blob.unreferenced()))
        db.commit()


def store_upload(db: Session, sent: SentFile) -> tuple[Blob, str]:
    """Keep an uploaded file's bytes, and give its name without any folder. This commits ``db``."""
    path = (sent.filename or "").replace("%22", '"')  # As browsers escape a quotation mark in a form.
    name = "".join(filter(str.isprintable, PureWindowsPath(path).name))[-LONGEST_NAME:] or "table"
    size = sent.file.seek(0, 2)
    if size == 0:
        raise Refusal(EMPTY_UPLOAD(name=name), "file")
    settings().limits.check_bytes(size)
    sent.file.seek(0)
    return put(db, sent.file), name
