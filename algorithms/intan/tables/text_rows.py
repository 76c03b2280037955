"""The rows of delimited text. ``split_lines`` is the one parser: it alone reads quoting and odd lines.

Making a text of every number takes three times as long as converting it in place. So a long run of lines
that need no parsing, being only values between separators, has its numbers converted in bulk.
"""

import csv
import io
import re
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import islice
from operator import methodcaller
from typing import TextIO

import numpy as np

from intan.arrays import Floats
from intan.messages import Refusal, phrase
from intan.tables.filling import CellReader, Row
from intan.tables.numbers import is_number, is_word

BULK_CELLS = 400_000
WIDEST_BULK = 500  # pandas pays for each column of each block.

OPEN_QUOTE = phrase(
    "table_open_quote",
    "A quotation mark on line {line:d} is not closed and swallows the lines after it. Close or remove it.",
)
LONG_CELL = phrase(
    "table_long_cell",
    "A cell from line {line:d} on is longer than {limit} characters. Look for an unclosed quotation mark.",
)


def split_lines(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    if separator == " ":
        lines = (line.replace("\t", " ").strip() for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


class TextRows:
    def __init__(self, file: TextIO, separator: str) -> None:
        self._file = file
        self._separator = separator
        self._returned: deque[str] = deque()  # Lines that proved irregular, to be read one by one.
        self._line = 0  # The last one given out.
        self._width = 0  # Its number of fields.

    def __iter__(self) -> Iterator[Row]:
        try:
            for fields in split_lines(self._lines(), self._separator):
                first = self._line = self._line + 1
                if "\n" in "".join(fields):
                    self._line += self._lines_inside(fields)
                self._width = len(fields) or self._width
                yield first, fields
        except csv.Error:
            raise Refusal(LONG_CELL(line=self._line + 1, limit=csv.field_size_limit()), "file") from None

    def _lines(self) -> Iterator[str]:
        while line := self._returned.popleft() if self._returned else self._file.readline():
            yield line

    def _lines_inside(self, fields: list[str]) -> int:
        """A quoted cell may hold line breaks, but one that holds whole rows is a mistake."""
        inside = [part for field in fields for part in field.split("\n")[1:]]
        long = [row for part in inside if len(row := part.split(self._separator)) >= max(len(fields), 2)]
        if numeric := [at for at, field in enumerate(fields) if is_number(field)]:
            swallowed = any(not any(is_word(row[at]) for at in numeric) for row in long)
        else:
            swallowed = len(long) > 1
        if swallowed or (long and (len(fields) != self._width or not inside[-1])):
            raise Refusal(OPEN_QUOTE(line=self._line), "file")
        return len(inside)

    def bulk(self, after_line: int, reader: CellReader) -> Floats | None:
        """The cells of the lines that follow ``after_line``, if each of them is plainly a row."""
        width = len(reader.wordy)
        suits = self._separator in ",;|\t" and self._separator != reader.mark and width <= WIDEST_BULK
        if not suits or reader.wordy.all() or self._returned or after_line != self._line:
            return None
        lines = list(islice(self._file, BULK_CELLS // width))
        # A short tail is not worth importing pandas for.
        text = self._bare(lines, width) if len(lines) * width > BULK_CELLS / 4 else None
        cells = self._converted(text, reader) if text else None
        if cells is None:
            self._returned += lines
        else:
            self._line += len(lines)
        return cells

    def _bare(self, lines: list[str], width: int) -> str | None:
        """Without their idle quotes, if every line has all its fields and some value."""
        text, separators = "".join(lines), set(map(methodcaller("count", self._separator), lines))
        if separators != {width - 1} or min(map(len, lines)) <= width or "\0" in text:
            return None
        if '"' not in text:
            return text
        around_a_value = '"(?<![^{0}\n]")[^"{0}\n]*"(?![^{0}\n])'.format(re.escape(self._separator))
        return text.replace('"', "") if text.count('"') == 2 * len(re.findall(around_a_value, text)) else None

    def _converted(self, text: str, reader: CellReader) -> Floats | None:
        import pandas as pd

        frame = pd.read_csv(
            io.BytesIO(text.encode()),
            sep=self._separator,
            header=None,
            decimal=reader.mark,
            dtype=dict.fromkeys(np.flatnonzero(reader.wordy).tolist(), str),
            keep_default_na=False,
            na_values=[""],
            skipinitialspace=True,
            skip_blank_lines=False,
            low_memory=False,
        )
        numeric = np.array([kind.kind in "iuf" for kind in frame.dtypes])
        # With no column of numbers, a header may be repeated; pandas also makes booleans of some words.
        if not numeric.any() or any(kind != "str" for kind in frame.dtypes[~numeric]):
            return None
        cells = np.empty(frame.shape)
        cells[:, numeric] = frame.loc[:, numeric].to_numpy(np.float64)
        cells[:, ~numeric] = reader.cells(frame.loc[:, ~numeric].to_numpy(object, na_value=""), ~numeric)
        return cells
