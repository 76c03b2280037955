"""What the readers of all formats share: a file's description, zips, encodings, and reasons to refuse it."""

import os
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO

from intan.messages import Message, Refusal, phrase
from intan.tables.grid import Grid
from intan.tables.limits import Limits
from intan.tables.options import ReadingOptions

ZIP = b"PK\x03\x04"
# A password is a RuntimeError.
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)
ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")
# Not cp1250, cp1257 or Big5: the library takes many Western tables, which have few accents, for those.
LEGACY_ENCODINGS: tuple[str, ...] = ("cp866", "koi8-r", *(f"cp{page}" for page in range(1251, 1257)))
LEGACY_ENCODINGS += ("gb18030", "cp932", "cp949")

EMPTY_FILE = phrase("table_empty_file", "The file is empty. Choose a file that holds a table.")
NO_ROWS = phrase("table_no_rows", "No rows of data were found in the file, only a header or a note.")
NOT_A_TABLE = phrase(
    "table_unknown_format",
    "The file is not a table that IntAn can read. Use CSV or other delimited text, xlsx, xls, ods, dbf, "
    "ARFF, Orange's tab, Parquet, SPSS, Stata, SAS, R, GEO, GCT or libsvm. "
    "Recordings (WAV) and pictures go in a zip, with a folder for each class.",
)
NO_SUCH_FILE = phrase("no_such_table_file", "There is no file {path:q}.")
FILE_FORBIDDEN = phrase("table_file_forbidden", "You have no permission to read {path:q}.")
DAMAGED = phrase(
    "table_damaged",
    "The file cannot be read as {format}: it is damaged, cut short or protected by a password ({reason}).",
)
NO_SUCH_SHEET = phrase("table_no_such_sheet", "There is no sheet {name:q}. The workbook has {sheets:q}.")
SHEET_CHOSEN = phrase("table_sheet_chosen", "The sheet {name:q} was read; {others:q} went unread.")
UNUSUAL_ZIP = phrase(
    "unusual_zip", "The zip uses an unusual compression method. Pack it again with the standard one, Deflate."
)
UNKNOWN_ENCODING = phrase(
    "table_unknown_encoding", "There is no text encoding {encoding:q}. Try utf-8, utf-16, cp1251 or cp1252."
)
WRONG_ENCODING = phrase(
    "table_wrong_encoding", "The file is not text in the encoding {encoding}. Choose another encoding."
)
LEGACY_ENCODING = phrase(
    "table_legacy_encoding",
    "The text was read as {encoding}. If letters look wrong, choose another encoding.",
)


@dataclass(frozen=True)
class Upload:
    path: Path  # Already out of its gzip.
    filename: str
    start: bytes  # The first bytes, to recognise the format by.
    options: ReadingOptions
    limits: Limits
    companion: Path | None = None  # A SAS catalogue that came in the same zip.


@dataclass(frozen=True)
class Format:
    """Listed in ``opening.FORMATS``. Import heavy libraries inside ``read``."""

    name: str
    recognises: Callable[[Upload], bool]
    read: Callable[[Upload], Grid]


def starting_with(pattern: re.Pattern[bytes]) -> Callable[[Upload], bool]:
    return lambda upload: bool(pattern.match(upload.start))


def readable(path: Path) -> Path:
    if not os.path.isfile(path):  # noqa: PTH113 - Path.is_file raises on a name that is too long.
        raise Refusal(NO_SUCH_FILE(path=str(path)))
    if not os.access(path, os.R_OK):
        raise Refusal(FILE_FORBIDDEN(path=str(path)))
    return path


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


def unpacked_size(members: Sequence[zipfile.ZipInfo]) -> int:
    """Python stops inflating at the size that a member declares, but does not so bound other methods."""
    if any(member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in members):
        raise Refusal(UNUSUAL_ZIP(), "file")
    return sum(member.file_size for member in members)


def detect_encoding(data: bytes) -> str:
    import chardet

    known = ENCODINGS + LEGACY_ENCODINGS
    found = chardet.detect(data, max_bytes=len(data), include_encodings=known, compat_names=False)
    if (encoding := found["encoding"]) is None:
        raise Refusal(NOT_A_TABLE(), "file")
    return encoding


def encoding_notices(guessed: str) -> list[Message]:
    """A few letters are too little to tell the legacy encodings apart, so the user is asked to look."""
    return [] if guessed.startswith(("ascii", "utf")) else [LEGACY_ENCODING(encoding=guessed)]


@contextmanager
def decoding(encoding: str) -> Iterator[None]:
    """Turn a failure to decode into a refusal that names the encoding."""
    try:
        "".encode(encoding)
    except (LookupError, ValueError):
        raise Refusal(UNKNOWN_ENCODING(encoding=encoding), "encoding") from None
    try:
        yield
    except UnicodeError:
        raise Refusal(WRONG_ENCODING(encoding=encoding), "encoding") from None


def read_text(read: Callable[[TextIO, Upload], Grid], upload: Upload) -> Grid:
    """Hand the decoded file to a format's reader."""
    encoding = upload.options.encoding or detect_encoding(upload.path.read_bytes())
    with decoding(encoding), upload.path.open(encoding=encoding) as file:
        grid = read(file, upload)
    grid.guesses["encoding"] = encoding
    if not upload.options.encoding:
        grid.notices[:0] = encoding_notices(encoding)
    return grid
