"""CSV, TSV, Orange's tab and text in columns."""

import re
from collections import Counter
from itertools import islice
from statistics import median_low
from typing import TextIO

from intan.tables.decoding import decoding, detect_encoding, encoding_notices
from intan.tables.extent import check_extent, count_lines
from intan.tables.grid import Format, Grid, Upload
from intan.tables.header import is_comment
from intan.tables.numbers import read_number
from intan.tables.opening import ZIP
from intan.tables.sheet import read_sheet
from intan.tables.text_rows import TextRows, split_lines

SEPARATORS = "\t;|, "  # In the order in which a tie is settled: commas and spaces also occur inside cells.
SAMPLE_LINE_LENGTH = 2_000
SAMPLE_LINES = 75
_DOCUMENT = re.compile(
    rb'(\xef\xbb\xbf)?\s*(\[?\s*\{\s*"|<(\?xml|!doctype|html|table)|%PDF|\{\\rtf)', re.IGNORECASE
)
_EXCEL_HINT = re.compile(r'"?sep=([^"\r\n])"?\s*')


def recognises(upload: Upload) -> bool:
    return not (upload.start.startswith(ZIP) or _DOCUMENT.match(upload.start))


def read(upload: Upload) -> Grid:
    _check_size(upload)
    encoding = upload.options.encoding or detect_encoding(upload.path.read_bytes())
    with decoding(encoding), upload.path.open(encoding=encoding) as file:
        sample = _sample(file)
        hint = _EXCEL_HINT.fullmatch(sample[0]) if sample else None
        separator = upload.options.separator or (hint[1] if hint else guess_separator(sample))
        file.seek(0)
        rows = TextRows(file, separator)
        grid = read_sheet(islice(rows, bool(hint), None), upload, "," if separator == ";" else ".", rows.bulk)
    grid.guesses |= {"encoding": encoding, "separator": separator}
    if not upload.options.encoding:
        grid.notices[:0] = encoding_notices(encoding)
    return grid


def guess_separator(lines: list[str]) -> str:
    """The one that cuts most lines into the same number of tidy fields."""
    lines = [line for line in lines if not is_comment([line])] or lines
    if lines and "," not in lines[0] and all(read_number(line.strip()) is not None for line in lines[1:]):
        return ";"  # One column, perhaps with decimal commas.
    scores = {separator: _score(lines, separator) for separator in SEPARATORS}
    return max(scores, key=scores.__getitem__) if any(scores.values()) else ","


def _score(lines: list[str], separator: str) -> float:
    rows = [next(split_lines([line], separator), []) for line in lines]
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
    lines = count_lines(upload.path, upload.limits)
    if upload.path.stat().st_size > upload.limits.max_cells:
        with upload.path.open(encoding="latin-1") as file:
            sample = _sample(file)
            file.seek(0)
            rows = TextRows(file, upload.options.separator or guess_separator(sample))
            check_extent(lines, median_low(len(fields) for _, fields in islice(rows, 7)), upload.limits)


def _sample(file: TextIO) -> list[str]:
    return [line[:SAMPLE_LINE_LENGTH] for line in islice(filter(str.strip, file), SAMPLE_LINES)]


FORMAT = Format("text", recognises, read, last_resort=True)
