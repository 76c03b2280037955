"""Quick lower estimates of a table's size, by which a huge one is refused before it is parsed."""

import re
import zipfile
from pathlib import Path
from typing import IO
from xml.parsers import expat

import numpy as np

from intan.messages import Refusal, phrase
from intan.tables.limits import Limits

SPARE_ROWS = 150  # Titles and notes are lines but not rows. The exact count is checked while reading.
LONGEST_MEAN_FIELD = 100
_FILLS = np.array([code > ord(" ") and code not in b',;|"' for code in range(256)])
# The addresses of cells with a value: one that is only styled closes its own tag.
_CELL_COLUMN = re.compile(rb' r="([A-Z]{1,3})[0-9]+"[^<>/]*>')
_CELL_ROW = re.compile(rb' r="[A-Z]{1,3}([0-9]+)"[^<>/]*>')

OVER_LINE = phrase(
    "table_over_line", "A line is too long for a table of at most {limit} columns (INTAN_MAX_COLUMNS)."
)


def check_extent(lines: int, columns: int, limits: Limits) -> None:
    limits.check_shape(max(lines - SPARE_ROWS, 0), columns)


def count_lines(path: Path, limits: Limits) -> int:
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
            check_extent(count, 1, limits)
    return count


def check_workbook(path: Path, limits: Limits) -> None:
    """A sheet is laid out in memory as a full rectangle, so two far-apart cells could take all of it.

    Reading each part through also proves that it is no larger than the archive says.
    """
    with zipfile.ZipFile(path) as archive:
        for name in archive.namelist():
            with archive.open(name) as part:
                if name == "content.xml":
                    _OpenDocumentExtent(limits).check(part)
                else:
                    _check_excel_part(part, name.startswith("xl/worksheets/"), limits)


def _check_excel_part(part: IO[bytes], is_sheet: bool, limits: Limits) -> None:
    rows = columns = 0
    while block := part.read(1 << 22):
        if is_sheet and (letters := set(_CELL_COLUMN.findall(block))):
            columns = max(columns, *map(_column_number, letters))
            rows = max(rows, *map(int, _CELL_ROW.findall(block)))
            check_extent(rows, columns, limits)


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))


class _OpenDocumentExtent:
    """Here one element may stand for a million equal rows or cells."""

    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.row = self.column = self.widest = 0

    def check(self, content: IO[bytes]) -> None:
        parser = expat.ParserCreate()
        parser.StartElementHandler = self._enter
        parser.ParseFile(content)

    def _enter(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "table:table":
            self.row = self.widest = 0
        elif tag == "table:table-row":
            self.row, self.column = self.row + int(attributes.get("table:number-rows-repeated", 1)), 0
        elif tag.endswith("table-cell"):
            self.column += int(attributes.get("table:number-columns-repeated", 1))
            if "office:value-type" in attributes:
                self.widest = max(self.widest, self.column)
                check_extent(self.row, self.widest, self.limits)
