"""What every reader of a user's zip must expect."""

import zipfile
import zlib
from collections.abc import Sequence

from algorithms.messages import Refusal
from app import phrases

# A password is a RuntimeError.
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)


def unpacked_size(members: Sequence[zipfile.ZipInfo]) -> int:
    """Python stops inflating at the size that a member declares, but does not so bound other methods."""
    if any(member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in members):
        raise Refusal(phrases.UNUSUAL_ZIP(), "file")
    return sum(member.file_size for member in members)
