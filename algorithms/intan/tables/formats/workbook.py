"""Excel's xlsx, xlsb and xls, and OpenDocument's ods."""

import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import IO
from xml.parsers.expat import ExpatError, ParserCreate

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from intan.messages import Refusal, phrase
from intan.tables.files import EMPTY_FILE, ZIP_ERRORS, Format, Upload, damaged_as, zip_members
from intan.tables.filling import Row, typed_text
from intan.tables.grid import Grid
from intan.tables.limits import Limits
from intan.tables.sheet import read_sheet

OLE = b"\xd0\xcf\x11\xe0"
CONTENTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
# The addresses of cells with a value: one that is only styled closes its own tag.
_CELL_COLUMN = re.compile(rb' r="([A-Z]{1,3})[0-9]+"[^<>/]*>')
_CELL_ROW = re.compile(rb' r="[A-Z]{1,3}([0-9]+)"[^<>/]*>')

NO_SUCH_SHEET = phrase("table_no_such_sheet", "There is no sheet {name:q}. The workbook has {sheets:q}.")
SHEET_CHOSEN = phrase("table_sheet_chosen", "The sheet {name:q} was read; {others:q} went unread.")


def recognises(upload: Upload) -> bool:
    return upload.start.startswith(OLE) or not CONTENTS.isdisjoint(zip_members(upload))


def read(upload: Upload) -> Grid:
    with damaged_as("Excel", CalamineError, ExpatError, *ZIP_ERRORS):
        if not upload.start.startswith(OLE):
            _check_size(upload.path, upload.limits)
        with upload.path.open("rb") as file:
            book = CalamineWorkbook.from_filelike(file)
        sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        names = [sheet.name for sheet in sheets]
        if (wanted := upload.options.sheet) is not None and wanted not in names:
            raise Refusal(NO_SUCH_SHEET(name=wanted, sheets=names), "sheet")
        visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
        sheet = _first_with_a_table(book, [wanted] if wanted is not None else visible or names)
    grid = read_sheet(_rows(sheet), upload, usual_mark=None)
    grid.sheets, grid.guesses["sheet"] = names, sheet.name
    if wanted is None and len(names) > 1:
        others = [name for name in names if name != sheet.name]
        grid.notices.insert(0, SHEET_CHOSEN(name=sheet.name, others=others))
    return grid


def _first_with_a_table(book: CalamineWorkbook, names: list[str]) -> CalamineSheet:
    """The first sheet that holds a block of numbers, or else the fullest: not a cover or a legend."""
    fullest, most = None, 0
    for name in names:
        sheet = book.get_sheet_by_name(name, load_merged_cells=True)
        top = list(islice(sheet.iter_rows(), 200)) if sheet.height else []
        numbers = [sum(isinstance(cell, int | float) for cell in row) for row in top]
        if sum(count > 1 for count in numbers) >= 8:
            return sheet
        if (filled := sum(numbers) + sum(cell != "" for row in top for cell in row)) > most:
            fullest, most = sheet, filled
    if fullest is None:
        raise Refusal(EMPTY_FILE(), "file")
    return fullest


def _rows(sheet: CalamineSheet) -> Iterator[Row]:
    """A cell merged down a column, as a class often is, belongs to each of its rows."""
    left = sheet.start[1] if sheet.start else 0
    merged = defaultdict(list)
    for (top, first), (bottom, last) in sheet.merged_cell_ranges or ():
        if first == last and left <= first < left + sheet.width:
            merged[top].append((first - left, bottom))
    carried: list[tuple[int, int, str]] = []
    for at, row in enumerate(sheet.iter_rows()):
        texts = list(map(typed_text, row))
        carried = [(column, bottom, text) for column, bottom, text in carried if bottom >= at]
        for column, _, text in carried:
            texts[column] = text
        carried += [(column, bottom, texts[column]) for column, bottom in merged.get(at, ())]
        yield at + 1, texts


def _check_size(path: Path, limits: Limits) -> None:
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
            limits.check_extent(rows, columns)


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))


class _OpenDocumentExtent:
    """Here one element may stand for a million equal rows or cells."""

    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.row = self.column = self.widest = 0

    def check(self, content: IO[bytes]) -> None:
        parser = ParserCreate()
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
                self.limits.check_extent(self.row, self.widest)


FORMAT = Format("workbook", recognises, read)
