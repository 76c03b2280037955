"""What every reader of a user's zip must expect."""

import lzma
import zipfile
import zlib

# Damaged bzip2 is an OSError; a password or an unknown method is a RuntimeError.
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, RuntimeError, ValueError)
