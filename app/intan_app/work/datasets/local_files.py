"""Files named on the command line."""

import os
from pathlib import Path

from intan.messages import Refusal, phrase

NO_SUCH_FILE = phrase("no_such_table_file", "There is no file {path:q}.")
FILE_FORBIDDEN = phrase("table_file_forbidden", "You have no permission to read {path:q}.")


def readable(path: Path) -> Path:
    if not os.path.isfile(path):  # noqa: PTH113 - Path.is_file raises on a name that is too long.
        raise Refusal(NO_SUCH_FILE(path=str(path)))
    if not os.access(path, os.R_OK):
        raise Refusal(FILE_FORBIDDEN(path=str(path)))
    return path
