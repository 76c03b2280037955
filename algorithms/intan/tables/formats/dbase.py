"""dBase and FoxPro tables."""

import struct
from collections.abc import Iterator
from typing import Any

from dbfread import DBF
from dbfread.codepages import codepages

from intan.messages import counted
from intan.tables.files import Format, Upload, damaged_as, decoding, detect_encoding, encoding_notices
from intan.tables.filling import fill_grid, typed_text
from intan.tables.grid import Grid

VERSIONS = b"\x02\x03\x04\x05\x30\x31\x32\x43\x63\x83\x8b\xcb\xf5"
FIELD_TYPES = b"CNFDLMIBYTO+@VQ"
NULL_FLAGS = "0"  # The type of the hidden field in which Visual FoxPro marks NULL values.
NULLABLE = 0x02

DELETED_RECORDS = counted(
    "table_deleted_records",
    "{count} record marked as deleted was skipped.",
    "{count} records marked as deleted were skipped.",
)


def recognises(upload: Upload) -> bool:
    start = upload.start
    return (
        len(start) > 64
        and start[0] in VERSIONS
        and start[2] <= 12
        and start[42] == 0
        and start[43] in FIELD_TYPES
    )


def read(upload: Upload) -> Grid:
    with damaged_as("dBase", ValueError, struct.error, OverflowError):
        raw = _open(upload, "latin-1", raw=True)
        upload.limits.check_shape(raw.header.numrecords, len(raw.fields))
        if upload.path.stat().st_size < raw.header.headerlen + raw.header.numrecords * raw.header.recordlen:
            raise ValueError("records are missing")
        marked = raw.header.language_driver and codepages.get(raw.header.language_driver)
        known = upload.options.encoding or (marked[0] if marked else None)
        encoding = known or detect_encoding(_text_bytes(raw))
        with decoding(encoding):
            table = _open(upload, encoding)
            names = [field.name for field in table.fields if field.type != NULL_FLAGS]
            grid = fill_grid(names, enumerate(_records(table, raw), start=1), upload.limits)
    grid.guesses["encoding"] = encoding
    if not upload.options.encoding:
        grid.notices += encoding_notices(encoding)
    if deleted := len(raw.deleted):
        grid.notices.append(DELETED_RECORDS(count=deleted))
    return grid


def _open(upload: Upload, encoding: str, raw: bool = False) -> Any:
    return DBF(
        upload.path, encoding, ignorecase=False, recfactory=None, raw=raw, ignore_missing_memofile=True
    )


def _records(table: Any, raw: Any) -> Iterator[list[str]]:
    """The flags give each field a bit if its length varies, and then one if it may be NULL."""
    kinds = [field.type for field in table.fields]
    if NULL_FLAGS not in kinds:
        yield from ([typed_text(value) for _, value in record] for record in table)
        return
    for record, stored in zip(table, raw, strict=True):
        flags, texts = int.from_bytes(stored[kinds.index(NULL_FLAGS)][1], "little"), []
        for field, (_, value), (_, content) in zip(table.fields, record, stored, strict=True):
            if field.type in "VQ":
                value = content[: content[-1]].decode(table.encoding) if flags & 1 else value
                flags = flags >> 1
            if field.type != NULL_FLAGS:
                if field.reserved1 & NULLABLE:
                    value, flags = None if flags & 1 else value, flags >> 1
                texts.append(typed_text(value))
        yield texts


def _text_bytes(raw: Any) -> bytes:
    texts = [name.encode("latin-1") for name in raw.field_names]
    for record in raw:
        texts += (value for field, (_, value) in zip(raw.fields, record, strict=True) if field.type == "C")
    return b" ".join(text.strip(b" \0") for text in texts)


FORMAT = Format("dbf", recognises, read)
