"""A zip of recordings or pictures, with a folder for each class."""

import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from unicodedata import normalize

from intan.messages import Refusal, phrase
from intan.tables.files import (
    ZIP_ERRORS,
    Format,
    Upload,
    decoding,
    detect_encoding,
    encoding_notices,
    zip_members,
)
from intan.tables.grid import Grid
from intan.tables.media.grids import File, grid_of_files
from intan.tables.media.medium import MEDIA

OF_DOCUMENTS = {"[Content_Types].xml", "content.xml", "xl/workbook.xml"}  # These zips hold pictures too.
LOCKED_FLAG, UTF8_FLAG = 0x1, 0x800

DAMAGED_IN_ZIP = phrase("media_damaged_in_zip", "The file is damaged and cannot be unpacked.")
LOCKED = phrase("media_locked", "The zip is locked with a password. Pack it again without one.")

_LITTER = re.compile(
    r"(^|/)(\.[^./][^/]*|__MACOSX|@eaDir|\$RECYCLE\.BIN|(eh)?thumbs\.db|desktop\.ini|Icon\r)(/|$)",
    re.IGNORECASE,
)


def recognises(upload: Upload) -> bool:
    names = zip_members(upload)
    return OF_DOCUMENTS.isdisjoint(names) and any(
        medium.claims(name) for name in filter(is_content, names) for medium in MEDIA
    )


def read(upload: Upload) -> Grid:
    guessed = None if upload.options.encoding else _names_encoding(upload.path)
    with _files_in(upload.path, upload.options.encoding or guessed) as files:
        grid = grid_of_files(files, upload.options, upload.limits)
    if guessed:
        grid.guesses["encoding"] = guessed
        grid.notices += encoding_notices(guessed)
    return grid


def is_content(name: str) -> bool:
    """Neither a folder nor something that an operating system left behind."""
    name = name.replace("\\", "/")
    return not name.endswith("/") and not _LITTER.search(name)


def _names_encoding(path: Path) -> str | None:
    """A guess, if some names need one: Windows and macOS both write them without saying how."""
    with zipfile.ZipFile(path) as archive:
        unmarked = [each.orig_filename for each in archive.infolist() if not each.flag_bits & UTF8_FLAG]
    words = {word for name in unmarked for word in re.split(r"[\x00-@]", name) if not word.isascii()}
    return detect_encoding(" ".join(sorted(words)).encode("cp437")) if words else None


@contextmanager
def _files_in(path: Path, encoding: str | None) -> Iterator[list[File]]:
    with decoding(encoding or "utf-8"):
        archive = zipfile.ZipFile(path, metadata_encoding=encoding)
    with archive:
        members = [each for each in archive.infolist() if is_content(each.filename)]
        if any(each.flag_bits & LOCKED_FLAG for each in members):
            raise Refusal(LOCKED(), "file")
        yield [
            File(_plain(each.filename), each.file_size, partial(_unpacked, archive, each)) for each in members
        ]


def _plain(name: str) -> str:
    return normalize("NFC", name.replace("\\", "/")).lstrip("/")


def _unpacked(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    try:
        with archive.open(member) as file:
            return file.read(member.file_size)  # Without a size, a member that lies about it unpacks whole.
    except ZIP_ERRORS:
        raise Refusal(DAMAGED_IN_ZIP()) from None


FORMAT = Format("archive", recognises, read)
