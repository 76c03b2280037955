"""Reading tables in tests, without a server."""

from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from intan.messages import Refusal
from intan.tables.limits import Limits
from intan.tables.options import ReadingOptions
from intan.tables.reader import read_file

# Made-up files, each shaped after a fault that users meet. Their bytes are part of the case.
INPUTS = Path(__file__).parents[1] / "algorithms/tables/inputs"


def read(content, name="table.csv", *, limits=None, labels=None, **options):
    """``content`` is text, bytes or a path, and ``labels`` is the text of a second file."""
    with TemporaryDirectory() as folder:
        path, second = content, Path(folder, "labels")
        if not isinstance(content, Path):
            path = Path(folder, name)
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        second.write_bytes((labels or "").encode())
        given = labels and (second, "labels.csv")
        return read_file(path, path.name, ReadingOptions(**options), limits or Limits(), given)


def refusal(content, name="table.csv", **options):
    with pytest.raises(Refusal) as caught:
        read(content, name, **options)
    return str(caught.value.message)


def cells(table):
    return {column.name: table.cells(at) for at, column in enumerate(table.columns)}


def roles(table):
    """Of the columns that are not features."""
    return {column.name: column.role for column in table.columns if column.role != "feature"}


def features(table, kind):
    return [column.name for column in table.columns if (column.role, column.type) == ("feature", kind)]


def notices(table):
    return {notice.code.removeprefix("table_"): str(notice) for notice in table.profile.notices}


def csv_of(**columns):
    rows = [list(columns), *zip(*columns.values(), strict=True)]
    return "".join(",".join(map(str, row)) + "\n" for row in rows)
