"""Replies that the browser saves as a file."""

import re
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path

from fastapi.responses import FileResponse
from starlette.background import BackgroundTask

from intan_app.core.settings import settings

# An experiment is named after its files, whose endings would pile up before ours.
TABLE_SUFFIX = re.compile(
    r"(\.(csv|tsv|txt|tab|dat|data|xls[xmb]?|ods|jsonl?|parquet|feather|arff|libsvm|svm|mat|np[yz]|z?sav|dta"
    r"|sas7bdat|xpt|rds|rda|rdata|gct|res|html?|tex|zip|gz))+(?=$|[ ,])",
    re.IGNORECASE,
)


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
    return FileResponse(folder / f"download{suffix}", filename=filename, background=cleanup)
