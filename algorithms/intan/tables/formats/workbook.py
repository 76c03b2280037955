"""Excel's xlsx, xlsb and xls, and OpenDocument's ods."""

import posixpath
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import IO
from xml.etree.ElementTree import ParseError, fromstring
from xml.parsers.expat import ExpatError, ParserCreate

import numpy as np
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from intan.messages import Refusal, counted
from intan.tables.files import (
    EMPTY_FILE,
    NO_SUCH_SHEET,
    SHEET_CHOSEN,
    ZIP_ERRORS,
    Format,
    Upload,
    damaged_as,
    zip_members,
)
from intan.tables.filling import Row, typed_text
from intan.tables.grid import MOST_NAMES_KEPT, Grid
from intan.tables.limits import Limits
from intan.tables.sheet import read_sheet

Hidden = dict[str, list[range]]  # By sheet, the lines hidden by hand or by a filter.

OLE = b"\xd0\xcf\x11\xe0"
BOOK, LINKS = "xl/workbook.xml", "xl/_rels/workbook.xml.rels"
CONTENTS = {BOOK, "xl/workbook.bin", "content.xml"}
# The addresses of cells with a value: one that is only styled closes its own tag.
_CELL_COLUMN = re.compile(rb' r="([A-Z]{1,3})[0-9]+"[^<>/]*>')
_CELL_ROW = re.compile(rb' r="[A-Z]{1,3}([0-9]+)"[^<>/]*>')

_HIDDEN_ROW = re.compile(rb'<(?:\w+:)?row\b(?=[^<>]* hidden="(?:1|true)")[^<>]* r="([0-9]+)"')

HIDDEN_USED = counted(
    "table_hidden_used",
    "{count} row is hidden in the sheet and was used all the same: line {lines:d}.",
    "{count} rows are hidden in the sheet and were used all the same: lines {lines:d}.",
)
HIDDEN_SKIPPED = counted(
    "table_hidden_skipped",
    "{count} row is hidden in the sheet and was left out: line {lines:d}.",
    "{count} rows are hidden in the sheet and were left out: lines {lines:d}.",
)


def recognises(upload: Upload) -> bool:
    return upload.start.startswith(OLE) or not CONTENTS.isdisjoint(zip_members(upload))


def read(upload: Upload) -> Grid:
    merged = {"content.xml", "xl/workbook.bin"}.isdisjoint(zip_members(upload))  # Else the library refuses.
    with damaged_as("Excel", CalamineError, ExpatError, ParseError, *ZIP_ERRORS):
        hidden = {} if upload.start.startswith(OLE) else _survey(upload.path, upload.limits)
        with upload.path.open("rb") as file:
            book = CalamineWorkbook.from_filelike(file)
        sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        names = [sheet.name for sheet in sheets]
        if (wanted := upload.options.sheet) is not None and wanted not in names:
            raise Refusal(NO_SUCH_SHEET(name=wanted, sheets=names), "sheet")
        visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
        sheet = _first_with_a_table(book, [wanted] if wanted is not None else visible or names, merged)
    grid = read_sheet(_rows(sheet, merged), upload)
    is_hidden = np.zeros(grid.lines.max(initial=0) + 1, bool)
    for lines in hidden.get(sheet.name, ()):
        is_hidden[lines.start : lines.stop] = True
    if (unseen := is_hidden[grid.lines]).any():
        skip = grid.guesses["skip_hidden_rows"] = bool(upload.options.skip_hidden_rows)
        notice = (HIDDEN_SKIPPED if skip else HIDDEN_USED)(
            count=unseen.sum(), lines=grid.lines[unseen][:MOST_NAMES_KEPT]
        )
        (grid.warnings if upload.options.skip_hidden_rows is None else grid.notices).append(notice)
        grid.keep_rows(~(unseen & skip))
    grid.sheets, grid.guesses["sheet"] = names, sheet.name
    if wanted is None and len(names) > 1:
        others = [name for name in names if name != sheet.name]
        grid.notices.insert(0, SHEET_CHOSEN(name=sheet.name, others=others))
    return grid


def _first_with_a_table(book: CalamineWorkbook, names: list[str], merged: bool) -> CalamineSheet:
    """The first sheet that holds a block of numbers, or else the fullest: not a cover or a legend."""
    fullest, most = None, 0
    for name in names:
        sheet = book.get_sheet_by_name(name, load_merged_cells=merged)
        top = list(islice(sheet.iter_rows(), 200)) if sheet.height else []
        numbers = [sum(isinstance(cell, int | float) for cell in row) for row in top]
        if sum(count > 1 for count in numbers) >= 8:
            return sheet
        if (filled := sum(numbers) + sum(cell != "" for row in top for cell in row)) > most:
            fullest, most = sheet, filled
    if fullest is None:
        raise Refusal(EMPTY_FILE(), "file")
    return fullest


def _rows(sheet: CalamineSheet, knows_merged: bool) -> Iterator[Row]:
    """A cell merged down a column, as a class often is, belongs to each of its rows."""
    left = sheet.start[1] if sheet.start else 0
    merged = defaultdict(list)
    for (top, first), (bottom, last) in (knows_merged and sheet.merged_cell_ranges) or ():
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


def _survey(path: Path, limits: Limits) -> Hidden:
    """Refuse a sheet that is too large, and find the hidden lines, which the library does not tell.

    A sheet is laid out in memory as a full rectangle, so two far-apart cells could take all of it.
    Reading each part through also proves that it is no larger than the archive says.
    """
    hidden: Hidden = {}
    with zipfile.ZipFile(path) as archive:
        for name in archive.namelist():
            with archive.open(name) as part:
                if name == "content.xml":
                    hidden |= _OpenDocument(limits).survey(part)
                else:
                    hidden[name] = _survey_excel_part(part, name.startswith("xl/worksheets/"), limits)
        if not {BOOK, LINKS} <= set(archive.namelist()):
            return hidden
        book, links = (fromstring(archive.read(name)) for name in (BOOK, LINKS))
    parts = {link.get("Id"): posixpath.join("/xl", link.get("Target", ""))[1:] for link in links}
    return {
        sheet.get("name", ""): hidden.get(parts.get(key, ""), [])
        for sheet in book.iterfind(".//{*}sheet")
        for name, key in sheet.items()
        if name.endswith("}id")
    }


def _survey_excel_part(part: IO[bytes], is_sheet: bool, limits: Limits) -> list[range]:
    rows, columns, hidden, tail = 0, 0, [], b""
    while block := part.read(1 << 22):
        if is_sheet and (letters := set(_CELL_COLUMN.findall(block))):
            columns = max(columns, *map(_column_number, letters))
            rows = max(rows, *map(int, _CELL_ROW.findall(block)))
            limits.check_extent(rows, columns)
        if is_sheet and b' hidden="' in (block := tail + block):  # A tag may straddle two blocks.
            hidden += [range(line, line + 1) for line in map(int, _HIDDEN_ROW.findall(block))]
        tail = block[-1000:]
    return hidden


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))


class _OpenDocument:
    """Here one element may stand for a million equal rows or cells."""

    def __init__(self, limits: Limits) -> None:
        self.limits, self.sheet = limits, ""
        self.row = self.column = self.widest = 0
        self.hidden: Hidden = defaultdict(list)

    def survey(self, content: IO[bytes]) -> Hidden:
        parser = ParserCreate()
        parser.StartElementHandler = self._enter
        parser.ParseFile(content)
        return self.hidden

    def _enter(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "table:table":
            self.sheet, self.row, self.widest = attributes.get("table:name", ""), 0, 0
        elif tag == "table:table-row":
            first = self.row + 1
            self.row, self.column = self.row + int(attributes.get("table:number-rows-repeated", 1)), 0
            if attributes.get("table:visibility", "visible") != "visible":
                self.hidden[self.sheet].append(range(first, self.row + 1))
        elif tag.endswith("table-cell"):
            self.column += int(attributes.get("table:number-columns-repeated", 1))
            if "office:value-type" in attributes:
                self.widest = max(self.widest, self.column)
                self.limits.check_extent(self.row, self.widest)


FORMAT = Format("workbook", recognises, read)
