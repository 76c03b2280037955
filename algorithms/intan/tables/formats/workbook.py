"""Excel's xlsx, xlsb and xls, and OpenDocument's ods."""

import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from xml.parsers.expat import ExpatError

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from intan.messages import Refusal, phrase
from intan.tables import phrases
from intan.tables.extent import check_workbook
from intan.tables.filling import Row, typed_text
from intan.tables.grid import Format, Grid, Upload
from intan.tables.opening import damaged_as, zip_members
from intan.tables.sheet import read_sheet

OLE = b"\xd0\xcf\x11\xe0"
CONTENTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}

NO_SUCH_SHEET = phrase("table_no_such_sheet", "There is no sheet {name:q}. The workbook has {sheets:q}.")
SHEET_CHOSEN = phrase("table_sheet_chosen", "The sheet {name:q} was read; {others:q} went unread.")

LIBRARY_ERRORS = (
    CalamineError,
    zipfile.BadZipFile,
    zlib.error,
    ExpatError,
    RuntimeError,
    EOFError,
    OSError,
    ValueError,
)


def recognises(upload: Upload) -> bool:
    return upload.start.startswith(OLE) or not CONTENTS.isdisjoint(zip_members(upload))


def read(upload: Upload) -> Grid:
    with damaged_as("Excel", *LIBRARY_ERRORS):
        if not upload.start.startswith(OLE):
            check_workbook(upload.path, upload.limits)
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
        raise Refusal(phrases.EMPTY_FILE(), "file")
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


FORMAT = Format("workbook", recognises, read)
