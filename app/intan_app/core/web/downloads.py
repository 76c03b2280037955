"""Replies that are files, and how a route declares them."""

import re
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from fastapi.responses import FileResponse, JSONResponse, Response
from sqlalchemy.orm import Session
from starlette.background import BackgroundTask

from intan_app.core.blobs import cache
from intan_app.core.blobs.models import Blob
from intan_app.core.settings import settings

# An experiment is named after its files, whose endings would pile up before ours.
TABLE_SUFFIX = re.compile(
    r"(\.(csv|tsv|txt|tab|dat|data|xls[xmb]?|ods|jsonl?|parquet|feather|arff|libsvm|svm|mat|np[yz]|z?sav|dta"
    r"|sas7bdat|xpt|rds|rda|rdata|gct|res|html?|tex|zip|gz))+(?=$|[ ,])",
    re.IGNORECASE,
)


# Python's own list depends on the machine.
MEDIA_TYPES = {
    "csv": "text/csv",
    "html": "text/html",
    "json": "application/json",
    "png": "image/png",
    "tex": "text/x-tex",
    "txt": "text/plain",
    "wav": "audio/wav",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "zip": "application/zip",
}


def media_type(ending: str) -> str:
    return MEDIA_TYPES.get(ending.rpartition(".")[2], "application/octet-stream")


def sends(*endings: str) -> dict[str, Any]:
    """The keywords of a route that may answer with files of these kinds, such as "csv"."""
    return {
        "response_class": JSONResponse if "json" in endings else Response,
        "responses": {200: {"content": {media_type(ending): {} for ending in endings}}},
    }


def stored_file(db: Session, blob: Blob, name: str) -> FileResponse:
    """Its bytes as they are, and never as something that a browser would run."""
    return FileResponse(cache.path(db, blob), filename=name, media_type=media_type("any"))


def download(name: str | None, suffix: str, write: Callable[[Path], object]) -> FileResponse:
    """Send the file that ``write`` makes, as the user's ``name`` with our ``suffix``, such as ".csv"."""
    folder = Path(tempfile.mkdtemp(dir=settings().folder("scratch")))
    try:
        write(folder / f"download{suffix}")
    except BaseException:
        shutil.rmtree(folder)
        raise
    stem = re.sub(r"[^\w .,()+-]+", "_", TABLE_SUFFIX.sub("", name or "")).strip(" .")[:100] or "intan"
    cleanup = BackgroundTask(shutil.rmtree, folder)
    filename = None if name is None else stem + suffix
    return FileResponse(
        folder / f"download{suffix}", media_type=media_type(suffix), filename=filename, background=cleanup
    )
