"""What every reader of a user's zip must expect."""

import zipfile
import zlib
from collections.abc import Sequence

from intan.messages import Refusal, phrase

# A password is a RuntimeError.
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)

UNUSUAL_ZIP = phrase(
    "unusual_zip", "The zip uses an unusual compression method. Pack it again with the standard one, Deflate."
)


def unpacked_size(members: Sequence[zipfile.ZipInfo]) -> int:
    """Python stops inflating at the size that a member declares, but does not so bound other methods."""
    if any(member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in members):
        raise Refusal(UNUSUAL_ZIP(), "file")
    return sum(member.file_size for member in members)
