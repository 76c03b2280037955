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

from intan.discovery import modules_in
from intan.messages import Refusal, phrase
from intan.tables import phrases
from intan.tables.grid import Format, Grid, Upload
from intan.tables.limits import Limits
from intan.tables.options import ReadingOptions
from intan.tables.zips import ZIP_ERRORS, unpacked_size

if TYPE_CHECKING:
    from pandas import DataFrame

Source: TypeAlias = "Path | DataFrame"

START_BYTES = 65_536
GZIP, ZIP = b"\x1f\x8b", b"PK\x03\x04"
PICTURES = (b"\x89PNG", b"\xff\xd8\xff", b"GIF87a", b"GIF89a", b"II*\x00", b"MM\x00*")
PICTURE_SUFFIXES = (".bmp", ".webp", ".heic", ".svg")

NO_SUCH_FILE = phrase("no_such_table_file", "There is no file {path:q}.")
FILE_FORBIDDEN = phrase("table_file_forbidden", "You have no permission to read {path:q}.")
PICTURE = phrase(
    "table_is_picture",
    "The file is a picture, not a table. Save the table as CSV or Excel. "
    "Pictures of characters go in a zip, with a folder for each class.",
)
DAMAGED = phrase(
    "table_damaged",
    "The file cannot be read as {format}: it is damaged, cut short or protected by a password ({reason}).",
)


def readable(path: Path) -> Path:
    if not os.path.isfile(path):  # noqa: PTH113 - Path.is_file raises on a name that is too long.
        raise Refusal(NO_SUCH_FILE(path=str(path)))
    if not os.access(path, os.R_OK):
        raise Refusal(FILE_FORBIDDEN(path=str(path)))
    return path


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
            raise Refusal(phrases.EMPTY_FILE(), "file")
        if upload.start.startswith(PICTURES) or filename.lower().endswith(PICTURE_SUFFIXES):
            raise Refusal(PICTURE(), "file")
        if upload.start.startswith(ZIP):
            with damaged_as("zip", *ZIP_ERRORS), zipfile.ZipFile(plain) as archive:
                limits.check_unpacked(unpacked_size(archive.infolist()))
        formats: list[Format] = [module.FORMAT for module in modules_in("intan.tables.formats")]
        for found in sorted(formats, key=lambda kind: kind.last_resort):
            if found.recognises(upload):
                return found.read(upload), found.name
        raise Refusal(phrases.NOT_A_TABLE(), "file")


@contextmanager
def damaged_as(format_name: str, *errors: type[BaseException]) -> Iterator[None]:
    """Turn a library's complaint about a file into a refusal."""
    try:
        yield
    except (Refusal, UnicodeError):
        raise
    except errors as error:
        raise Refusal(DAMAGED(format=format_name, reason=str(error)[:200]), "file") from None


def zip_members(upload: Upload) -> list[str]:
    """The names inside a zip; none for any other file."""
    if not upload.start.startswith(ZIP):
        return []
    with zipfile.ZipFile(upload.path) as archive:
        return archive.namelist()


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
