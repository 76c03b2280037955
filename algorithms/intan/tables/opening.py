"""From a file to its grid: unpack it within the limits, and hand it to the format that knows it."""

import gzip
import os
import shutil
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, TypeAlias

from intan.messages import Refusal, phrase
from intan.tables.files import (
    EMPTY_FILE,
    NOT_A_TABLE,
    ZIP,
    ZIP_ERRORS,
    Upload,
    damaged_as,
    readable,
    unpacked_size,
)
from intan.tables.formats import archive, dbase, delimited, parquet, weka, workbook
from intan.tables.grid import Grid
from intan.tables.limits import Limits
from intan.tables.options import ReadingOptions

if TYPE_CHECKING:
    from pandas import DataFrame

Source: TypeAlias = "Path | DataFrame"

START_BYTES = 65_536
FORMATS = (archive.FORMAT, dbase.FORMAT, parquet.FORMAT, weka.FORMAT, workbook.FORMAT, delimited.FORMAT)
GZIP = b"\x1f\x8b"
PICTURES = (b"\x89PNG", b"\xff\xd8\xff", b"GIF87a", b"GIF89a", b"II*\x00", b"MM\x00*")
PICTURE_SUFFIXES = (".bmp", ".webp", ".heic", ".svg")

PICTURE = phrase(
    "table_is_picture",
    "The file is a picture, not a table. Save the table as CSV or Excel. "
    "Pictures of characters go in a zip, with a folder for each class.",
)


def named_source(given: "str | os.PathLike[str] | DataFrame") -> tuple[Source, str]:
    """What a caller in Python gave for a table, and its name."""
    if isinstance(given, str | os.PathLike):
        return readable(Path(given).expanduser()), Path(given).name
    import pandas as pd

    if not isinstance(given, pd.DataFrame):
        raise TypeError(f"A table is a path or a pandas data frame, not {type(given).__name__}.")
    return given, "data frame"


def open_grid(source: Source, filename: str, options: ReadingOptions, limits: Limits) -> tuple[Grid, str]:
    """The grid, and the name of its format."""
    if not isinstance(source, Path):
        from intan.tables.formats import frame

        return frame.read(source, options, limits), "frame"
    limits.check_bytes(source.stat().st_size)
    with _unpacked(source, limits) as plain:
        upload = Upload(plain, filename.removesuffix(".gz"), _start(plain), options, limits)
        if not upload.start:
            raise Refusal(EMPTY_FILE(), "file")
        if upload.start.startswith(PICTURES) or filename.lower().endswith(PICTURE_SUFFIXES):
            raise Refusal(PICTURE(), "file")
        if upload.start.startswith(ZIP):
            with damaged_as("zip", *ZIP_ERRORS), zipfile.ZipFile(plain) as packed:
                limits.check_unpacked(unpacked_size(packed.infolist()))
        for found in FORMATS:
            if found.recognises(upload):
                return found.read(upload), found.name
        raise Refusal(NOT_A_TABLE(), "file")


def _start(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(START_BYTES)


@contextmanager
def _unpacked(path: Path, limits: Limits) -> Iterator[Path]:
    if not _start(path).startswith(GZIP):
        yield path
        return
    with TemporaryDirectory(prefix="intan-") as folder:
        plain = Path(folder, "unpacked")
        with damaged_as("gzip", gzip.BadGzipFile, EOFError, zlib.error), gzip.open(path) as packed:
            while packed.read(1 << 22):  # Measured first, so that a bomb never reaches the disk.
                limits.check_unpacked(packed.tell())
            packed.seek(0)
            with plain.open("wb") as file:
                shutil.copyfileobj(packed, file)
        yield plain
