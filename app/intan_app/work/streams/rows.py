"""A batch's rows: checked as they arrive in JSON, and stored as bytes."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from intan.arrays import Floats
from intan.messages import Message, Refusal, counted, phrase

MOST_COLUMNS = 100
LONGEST_NAME = 200
LARGEST = 1e100  # Sums of squares must not overflow.
STORED_AS = "<f8"

BAD_COLUMNS = phrase(
    "stream_bad_columns",
    "A stream takes 1 to {limit} columns, with different printable names of at most {length} characters.",
)
NOT_A_ROW = phrase(
    "stream_not_a_row", "Row {row} must be a list of numbers, or an object with a number for each column."
)
WRONG_WIDTH = counted(
    "stream_wrong_width",
    "Row {row} has {count} value, but the stream's columns are {columns:q}.",
    "Row {row} has {count} values, but the stream's columns are {columns:q}.",
)
UNKNOWN_COLUMN = phrase(
    "stream_unknown_column", "Row {row} has the column {column:q}, but the stream's columns are {columns:q}."
)
MISSING_VALUE = phrase(
    "stream_gap", "Row {row} has no value for {column:q}. Fill the gap or leave the row out."
)
NOT_A_NUMBER = phrase(
    "stream_not_a_number", "Row {row} has {value:q} for {column:q}. Send a number without quotes."
)
TOO_LARGE = phrase(
    "stream_too_large", "Row {row} has {value:q} for {column:q}. Numbers must lie between −1e100 and 1e100."
)


def checked_columns(names: Sequence[str], field: str) -> list[str]:
    distinct = {name for name in names if 0 < len(name) <= LONGEST_NAME and name.isprintable()}
    if not 0 < len(distinct) == len(names) <= MOST_COLUMNS:
        raise Refusal(BAD_COLUMNS(limit=MOST_COLUMNS, length=LONGEST_NAME), field)
    return list(names)


def columns_of(first_row: Any) -> list[str]:
    """An object's keys, or x1, x2, ... for a list."""
    if isinstance(first_row, dict):
        return checked_columns(list(first_row), "rows")
    if isinstance(first_row, list):
        return checked_columns([f"x{n + 1}" for n in range(len(first_row[: MOST_COLUMNS + 1]))], "rows")
    raise Refusal(NOT_A_ROW(row=1), "rows")


def checked_rows(rows: Sequence[Any], columns: list[str]) -> Floats:
    table = []
    for number, row in enumerate(rows, 1):
        values = _in_order(row, number, columns)
        for column, value in zip(columns, values, strict=True):
            if type(value) not in (int, float) or not -LARGEST <= value <= LARGEST:
                raise Refusal(_objection(value, number, column), "rows")
        table.append(values)
    return np.array(table, dtype=np.float64)


def packed(table: Floats) -> bytes:
    return table.astype(STORED_AS).tobytes()


def unpacked(data: bytes, width: int) -> Floats:
    return np.frombuffer(data, STORED_AS).reshape(-1, width)


def _in_order(row: Any, number: int, columns: list[str]) -> list[Any]:
    if isinstance(row, dict):
        if unknown := row.keys() - columns:
            column = min(unknown)[:LONGEST_NAME]
            raise Refusal(UNKNOWN_COLUMN(row=number, column=column, columns=columns), "rows")
        return [row.get(column) for column in columns]
    if not isinstance(row, list):
        raise Refusal(NOT_A_ROW(row=number), "rows")
    if len(row) != len(columns):
        raise Refusal(WRONG_WIDTH(row=number, count=len(row), columns=columns), "rows")
    return row


def _objection(value: Any, row: int, column: str) -> Message:
    if value is None or value != value:  # Python's own JSON writer sends a missing value as NaN.
        return MISSING_VALUE(row=row, column=column)
    objection = TOO_LARGE if type(value) in (int, float) else NOT_A_NUMBER
    return objection(row=row, column=column, value=str(value)[:40])
