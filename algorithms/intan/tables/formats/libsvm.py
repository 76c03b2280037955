"""The sparse text of libsvm and SVMlight."""

import re

import numpy as np

from intan.tables.files import Format, Upload, damaged_as
from intan.tables.grid import Grid

_LINE = re.compile(rb"\s*[-+.\deE]+(\s+qid:\d+)?(\s+\d+:[-+.\deE]+)*\s*")


def recognises(upload: Upload) -> bool:
    lines = [line.partition(b"#")[0] for line in upload.start.splitlines()[:20]]
    lines = [line[:1000].rpartition(b" ")[0] if len(line) > 1000 else line for line in lines if line.strip()]
    whole = lines[:-1] or lines  # The last may be cut short.
    # A single pair may be a time of day, as in "1 12:30".
    paired = any(line.count(b":") > 1 for line in whole) or upload.filename.endswith((".libsvm", ".svm"))
    return paired and all(map(_LINE.fullmatch, whole))


def read(upload: Upload) -> Grid:
    from sklearn.datasets import load_svmlight_file

    with damaged_as("libsvm", ValueError, OverflowError), upload.path.open("rb") as file:
        X, y, queries = load_svmlight_file(file, query_id=True)
    upload.limits.check_shape(X.shape[0], X.shape[1] + 1)
    extra = {"group id": queries, "class": y} if len(queries) == len(y) else {"class": y}
    cells = np.zeros((len(y), X.shape[1] + len(extra)), order="F")
    X.toarray(out=cells[:, : X.shape[1]])
    cells[:, X.shape[1] :] = np.column_stack(list(extra.values()))
    cells[np.isnan(cells)] = np.nan
    return Grid([*(f"x{at + 1}" for at in range(X.shape[1])), *extra], cells, np.arange(1, len(y) + 1))


FORMAT = Format("libsvm", recognises, read)
