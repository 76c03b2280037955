"""Replies that the browser saves as a file."""

import re
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path

from fastapi.responses import FileResponse
from starlette.background import BackgroundTask

from app.settings import settings


def download(name: str, suffix: str, write: Callable[[Path], object]) -> FileResponse:
    """Send the file that ``write`` makes, as the user's ``name`` with our ``suffix``, such as ".csv"."""
    folder = Path(tempfile.mkdtemp(dir=settings().folder("scratch")))
    try:
        write(folder / f"download{suffix}")
    except BaseException:
        shutil.rmtree(folder)
        raise
    stem = re.sub(r"[^\w .,()+-]+", "_", name).strip(" .")[:100] or "intan"
    cleanup = BackgroundTask(shutil.rmtree, folder)
    return FileResponse(folder / f"download{suffix}", filename=stem + suffix, background=cleanup)
