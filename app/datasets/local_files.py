"""Files named on the command line."""

import os
from pathlib import Path

from algorithms.messages import Refusal
from app.datasets import phrases


def readable(path: Path) -> Path:
    if not os.path.isfile(path):  # noqa: PTH113 - Path.is_file raises on a name that is too long.
        raise Refusal(phrases.NO_SUCH_FILE(path=str(path)))
    if not os.access(path, os.R_OK):
        raise Refusal(phrases.FILE_FORBIDDEN(path=str(path)))
    return path
