"""Replies that the browser saves as a file."""

import re
import shutil
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

from fastapi.responses import FileResponse
from starlette.background import BackgroundTask

from intan.tables.export import ExportFormat, Rows, write_rows
from intan.tables.options import DecimalMark
from intan_app.core.settings import settings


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


def send_rows(
    name: str, header: Sequence[str], rows: Rows, count: int, kind: ExportFormat, decimal: DecimalMark
) -> FileResponse:
    """``count`` is the number of rows, by which too large a workbook is refused before it is begun."""

    def write(path: Path) -> None:
        with path.open("wb") as file:
            write_rows(file, header, rows, count, kind, decimal)

    return download(name, f".{kind}", write)
