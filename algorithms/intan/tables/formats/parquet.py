"""Parquet, through the optional pyarrow."""

from collections.abc import Iterator
from importlib.util import find_spec
from typing import Any

from intan.messages import Refusal, phrase
from intan.tables.files import EMPTY_FILE, Format, Upload, damaged_as
from intan.tables.filling import FIRST_CELLS, fill_grid, typed_text
from intan.tables.grid import Grid

NEEDS_PARQUET = phrase(
    "table_needs_parquet", "Reading Parquet needs the extra “intan[parquet]”. Install it, or save as CSV."
)


def read(upload: Upload) -> Grid:
    if find_spec("pyarrow") is None:
        raise Refusal(NEEDS_PARQUET(), "file")
    from pyarrow import ArrowException, parquet, types

    with (
        damaged_as("Parquet", ArrowException, OSError, OverflowError),
        parquet.ParquetFile(upload.path) as file,
    ):
        facts, schema = file.metadata, file.schema_arrow
        upload.limits.check_shape(facts.num_rows, len(schema))
        upload.limits.check_unpacked(
            sum(facts.row_group(at).total_byte_size for at in range(facts.num_row_groups))
        )
        if not len(schema):
            raise Refusal(EMPTY_FILE(), "file")
        categories = [field.name for field in schema if types.is_dictionary(field.type)]
        header = ["" if name.startswith("__index_level_") else name for name in schema.names]
        grid = fill_grid(header, enumerate(_rows(file, len(schema)), start=1), upload.limits)
    grid.types = dict.fromkeys(categories, "categorical")
    return grid


def _rows(file: Any, width: int) -> Iterator[list[str]]:
    for batch in file.iter_batches(batch_size=max(FIRST_CELLS // width, 64), use_threads=False):
        for row in zip(*(column.to_pylist() for column in batch.columns), strict=True):
            yield list(map(typed_text, row))


FORMAT = Format("parquet", lambda upload: upload.start.startswith(b"PAR1"), read)
