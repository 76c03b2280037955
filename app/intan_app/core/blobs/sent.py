"""A file that a user has sent, kept under a safe name."""

from pathlib import PureWindowsPath
from typing import IO

from sqlalchemy.orm import Session

from intan.messages import Refusal, phrase
from intan_app.core.blobs.models import Blob
from intan_app.core.blobs.service import put
from intan_app.core.settings import settings

LONGEST_NAME = 200

EMPTY_UPLOAD = phrase("empty_upload", "The file {name:q} is empty.")


def store_upload(db: Session, file: IO[bytes], filename: str | None) -> tuple[Blob, str]:
    """Keep an uploaded file's bytes, and give its name without any folder. This commits ``db``."""
    sent = (filename or "").replace("%22", '"')  # As browsers escape a quotation mark in a form.
    name = "".join(filter(str.isprintable, PureWindowsPath(sent).name))[-LONGEST_NAME:] or "table"
    size = file.seek(0, 2)
    if size == 0:
        raise Refusal(EMPTY_UPLOAD(name=name), "file")
    settings().limits.check_bytes(size)
    file.seek(0)
    return put(db, file), name
