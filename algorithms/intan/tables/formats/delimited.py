"""CSV, TSV, Orange's tab and text in columns."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from statistics import median_low
from typing import TextIO

import numpy as np

from intan.messages import Refusal, phrase
from intan.tables.files import ZIP, Format, Upload, read_text
from intan.tables.filling import Row
from intan.tables.grid import Grid
from intan.tables.header import is_comment
from intan.tables.limits import Limits
from intan.tables.numbers import is_number, is_word, read_number
from intan.tables.sheet import read_sheet

SEPARATORS = "\t;|, "  # In the order in which a tie is settled: commas and spaces also occur inside cells.
SAMPLE_LINE_LENGTH = 2_000
SAMPLE_LINES = 75
_DOCUMENT = re.compile(
    rb'(\xef\xbb\xbf)?\s*(\[?\s*\{\s*"|<(\?xml|!doctype|html|table)|%PDF|\{\\rtf)', re.IGNORECASE
)
_EXCEL_HINT = re.compile(r'"?sep=([^"\r\n])"?\s*')
LONGEST_MEAN_FIELD = 100
_FILLS = np.array([code > ord(" ") and code not in b',;|"' for code in range(256)])

OVER_LINE = phrase(
    "table_over_line", "A line is too long for a table of at most {limit} columns (INTAN_MAX_COLUMNS)."
)
OPEN_QUOTE = phrase(
    "table_open_quote",
    "A quotation mark on line {line:d} is not closed and swallows the lines after it. Close or remove it.",
)
LONG_CELL = phrase(
    "table_long_cell",
    "A cell from line {line:d} on is longer than {limit} characters. Look for an unclosed quotation mark.",
)


def recognises(upload: Upload) -> bool:
    return not (upload.start.startswith(ZIP) or _DOCUMENT.match(upload.start))


def read(upload: Upload) -> Grid:
    _check_size(upload)
    return read_text(_read, upload)


def _read(file: TextIO, upload: Upload) -> Grid:
    sample = _sample(file)
    hint = _EXCEL_HINT.fullmatch(sample[0]) if sample else None
    separator = upload.options.separator or (hint[1] if hint else guess_separator(sample))
    file.seek(0)
    return read_sheet(islice(text_rows(file, separator), bool(hint), None), upload, separator)


def text_rows(lines: Iterable[str], separator: str) -> Iterator[Row]:
    if separator == " ":
        lines = (line.replace("\t", " ").strip() for line in lines)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    line, width = 1, 0
    try:
        for fields in reader:
            if reader.line_num > line and _swallows_rows(fields, separator, width):
                raise Refusal(OPEN_QUOTE(line=line), "file")
            yield line, fields
            line, width = reader.line_num + 1, len(fields) or width
    except csv.Error:
        raise Refusal(LONG_CELL(line=line, limit=csv.field_size_limit()), "file") from None


def _swallows_rows(fields: list[str], separator: str, width: int) -> bool:
    """A quoted cell may hold line breaks, but one that holds whole rows is a mistake."""
    inside = [part for field in fields for part in field.split("\n")[1:]]
    long = [row for part in inside if len(row := part.split(separator)) >= max(len(fields), 2)]
    if numeric := [at for at, field in enumerate(fields) if is_number(field)]:
        swallowed = any(not any(is_word(row[at]) for at in numeric) for row in long)
    else:
        swallowed = len(long) > 1
    return swallowed or (bool(long) and (len(fields) != width or not inside[-1]))


def guess_separator(lines: list[str]) -> str:
    """The one that cuts most lines into the same number of tidy fields."""
    lines = [line for line in lines if not is_comment([line])] or lines
    if lines and "," not in lines[0] and all(read_number(line.strip()) is not None for line in lines[1:]):
        return ";"  # One column, perhaps with decimal commas.
    scores = {separator: _score(lines, separator) for separator in SEPARATORS}
    return max(scores, key=scores.__getitem__) if any(scores.values()) else ","


def _score(lines: list[str], separator: str) -> float:
    rows = [fields for line in lines for _, fields in text_rows([line], separator)]
    # Long lines were cut short, so their lengths say nothing.
    lengths = Counter(
        -1 if len(line) == SAMPLE_LINE_LENGTH else len(row)
        for line, row in zip(lines, rows, strict=True)
        if len(row) > 1
    )
    fields = [field.strip() for row in rows if len(row) > 1 for field in row[:50]]
    numbers = sum(read_number(field) is not None for field in fields)
    if not fields or (separator == " " and not numbers):
        return 0
    tidy = sum(read_number(field) is not None or not re.search(r'[\t;|,"]', field) for field in fields)
    regular = (max(lengths.values()) + lengths.total()) / (2 * len(lines))
    return (
        regular * (0.25 + tidy / len(fields)) * (0.8 if separator == " " else 0.95 if separator == "," else 1)
    )


def _check_size(upload: Upload) -> None:
    """Before decoding, which holds the whole file. Outside UTF-16, separators are single bytes."""
    if b"\0" in upload.start:
        return
    lines = _count_lines(upload.path, upload.limits)
    if upload.path.stat().st_size > upload.limits.max_cells:
        with upload.path.open(encoding="latin-1") as file:
            sample = _sample(file)
            file.seek(0)
            rows = text_rows(file, upload.options.separator or guess_separator(sample))
            upload.limits.check_extent(lines, median_low(len(fields) for _, fields in islice(rows, 7)))


def _count_lines(path: Path, limits: Limits) -> int:
    """The lines of a text file that end outside quotes, and that begin or end with a value."""
    longest_allowed = max(limits.max_columns * LONGEST_MEAN_FIELD, 1 << 22)
    count = open_length = quotes = 0
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            codes = np.frombuffer(block, np.uint8)
            breaks = np.flatnonzero((codes == ord("\n")) | (codes == ord("\r")))
            open_length = len(block) - breaks[-1] if len(breaks) else open_length + len(block)
            if open_length > longest_allowed:
                raise Refusal(OVER_LINE(limit=limits.max_columns), "file")
            marks = np.flatnonzero(codes == ord('"'))
            starts, ends = breaks[:-1] + 1, breaks[1:]
            outside = (np.searchsorted(marks, ends) + quotes) % 2 == 0
            count += int((outside & (_FILLS[codes[starts]] | _FILLS[codes[ends - 1]])).sum())
            quotes += len(marks)
            limits.check_extent(count, 1)
    return count


def _sample(file: TextIO) -> list[str]:
    return [line[:SAMPLE_LINE_LENGTH] for line in islice(filter(str.strip, file), SAMPLE_LINES)]


FORMAT = Format("text", recognises, read)
