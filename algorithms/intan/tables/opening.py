"""From a file to its grid: unpack it within the limits, and hand it to the format that knows it."""

import bz2
import gzip
import lzma
import os
import re
import shutil
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, TypeAlias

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
    zip_members,
)
from intan.tables.formats import (
    archive,
    dbase,
    delimited,
    expression,
    libsvm,
    packages,
    parquet,
    weka,
    workbook,
)
from intan.tables.grid import MOST_NAMES_KEPT, Grid
from intan.tables.limits import Limits
from intan.tables.options import ReadingOptions

if TYPE_CHECKING:
    from pandas import DataFrame

Source: TypeAlias = "Path | DataFrame"

START_BYTES = 65_536
FORMATS = (
    archive.FORMAT,
    packages.SPSS,
    packages.STATA,
    packages.SAS,
    packages.R,
    dbase.FORMAT,
    parquet.FORMAT,
    weka.FORMAT,
    workbook.FORMAT,
    expression.GEO,
    expression.GCT,
    expression.CLS,
    libsvm.FORMAT,
    delimited.FORMAT,
)
# R packs its files with any of these.
PACKINGS: dict[bytes, Any] = {rb"\x1f\x8b": gzip, rb"BZh\d1AY&SY": bz2, rb"\xfd7zXZ\0": lzma}
TABLE_IN_ZIP = re.compile(
    r"(?!(.*/)?(read ?me|licen[cs]e)[^/]*$).*\."
    r"(csv|tsv|tab|txt|data?|xls[xmb]?|ods|dbf|arff|parquet|z?sav|dta|sas7bdat|xpt|rds|rda(ta)?|gct|(lib)?svm)(\.gz)?",
    re.IGNORECASE,
)
PICTURES = (b"\x89PNG", b"\xff\xd8\xff", b"GIF87a", b"GIF89a", b"II*\x00", b"MM\x00*")
PICTURE_SUFFIXES = (".bmp", ".webp", ".heic", ".svg")

FROM_ZIP = phrase("table_from_zip", "The table {name:q} was taken from the zip.")
SEVERAL_IN_ZIP = phrase(
    "table_several_in_zip", "The zip holds several tables: {names:q}. Upload one of them."
)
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

        grid, format_name = frame.read(source, options, limits), "frame"
    else:
        limits.check_bytes(source.stat().st_size)
        grid, format_name = _read(Upload(source, filename, b"", options, limits), may_be_zip=True)
    grid.options = options
    return grid, format_name


def _read(packed: Upload, may_be_zip: bool) -> tuple[Grid, str]:
    with _unpacked(packed.path, packed.limits) as plain:
        upload = replace(
            packed, path=plain, filename=packed.filename.removesuffix(".gz"), start=_start(plain)
        )
        if not upload.start:
            raise Refusal(EMPTY_FILE(), "file")
        if upload.start.startswith(PICTURES) or upload.filename.lower().endswith(PICTURE_SUFFIXES):
            raise Refusal(PICTURE(), "file")
        if upload.start.startswith(ZIP):
            with damaged_as("zip", *ZIP_ERRORS), zipfile.ZipFile(plain) as zipped:
                upload.limits.check_unpacked(unpacked_size(zipped.infolist()))
        for found in FORMATS:
            if found.recognises(upload):
                return found.read(upload), found.name
        members = list(filter(archive.is_content, zip_members(upload)))
        if may_be_zip and (tables := list(filter(TABLE_IN_ZIP.fullmatch, members))):
            if len(tables) > 1:
                raise Refusal(SEVERAL_IN_ZIP(names=tables[:MOST_NAMES_KEPT]), "file")
            catalogues = [name for name in members if name.lower().endswith(packages.SAS_CATALOGUE)]
            return _read_from_zip(upload, tables[0], *catalogues[:1])
        raise Refusal(NOT_A_TABLE(), "file")


def _read_from_zip(upload: Upload, *members: str) -> tuple[Grid, str]:
    with TemporaryDirectory(prefix="intan-") as folder:
        paths = [Path(folder, name) for name in ("table", "companion")[: len(members)]]
        with damaged_as("zip", *ZIP_ERRORS), zipfile.ZipFile(upload.path) as zipped:
            for member, path in zip(members, paths, strict=True):
                with zipped.open(member) as packed, path.open("wb") as file:
                    shutil.copyfileobj(packed, file)
        inner = replace(upload, path=paths[0], filename=members[0], companion=paths[1] if paths[1:] else None)
        grid, format_name = _read(inner, may_be_zip=False)
    grid.notices.insert(0, FROM_ZIP(name=members[0]))
    return grid, format_name


def _start(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(START_BYTES)


@contextmanager
def _unpacked(path: Path, limits: Limits) -> Iterator[Path]:
    packing = next((module for mark, module in PACKINGS.items() if re.match(mark, _start(path))), None)
    if packing is None:
        yield path
        return
    with TemporaryDirectory(prefix="intan-") as folder:
        plain = Path(folder, "unpacked")
        with (
            damaged_as(packing.__name__, OSError, EOFError, zlib.error, lzma.LZMAError),
            packing.open(path) as packed,
        ):
            while packed.read(1 << 22):  # Measured first, so that a bomb never reaches the disk.
                limits.check_unpacked(packed.tell())
            packed.seek(0)
            with plain.open("wb") as file:
                shutil.copyfileobj(packed, file)
        yield plain
