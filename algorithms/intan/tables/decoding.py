"""Bytes into text."""

from collections.abc import Iterator
from contextlib import contextmanager

import chardet

from intan.messages import Message, Refusal, phrase
from intan.tables import phrases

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


ENCODINGS = [
    "ascii",
    "utf-8",
    "utf-8-sig",
    "utf-16",
    "utf-16-le",
    "utf-16-be",
    "cp1251",
    "cp866",
    "koi8-r",
    "cp1252",
]


def detect_encoding(data: bytes) -> str:
    encoding = chardet.detect(data, max_bytes=len(data), include_encodings=ENCODINGS, compat_names=False)[
        "encoding"
    ]
    if encoding is None:
        raise Refusal(phrases.NOT_A_TABLE(), "file")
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
