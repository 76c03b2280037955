"""Any rows as a file that Excel opens correctly. Text never becomes a formula."""

import csv
import io
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import chain
from typing import IO, Any, Literal

import numpy as np

from intan.messages import Message, Refusal, phrase
from intan.tables.numbers import read_number, spell_number
from intan.tables.options import DecimalMark
from intan.tables.table import Table

ExportFormat = Literal["xlsx", "csv"]
Rows = Iterable[Iterable[Any]]  # Text, numbers (numpy's too) and datetimes; None or NaN if missing.

EXCEL_ROWS, EXCEL_COLUMNS = 1_048_576, 16_384
EXCEL_CELL = 32_767  # Characters.
FIRST_EXCEL_DAY = datetime(1900, 3, 1)  # It has none before 1900, and takes that year for a leap year.
MOST_EXCEL_CELLS = 5_000_000  # A workbook is written whole before it is sent, which then takes a minute.
BLOCK_CELLS = 200_000

OVER_EXCEL = phrase(
    "table_over_excel", "An Excel sheet holds at most {rows} rows and {columns} columns. Export this as CSV."
)
OVER_EXCEL_CELL = phrase(
    "download_cell_too_long",
    "The text in row {row:d} of {name:q} has more than Excel's {limit} characters. Download it as CSV.",
)
OVER_EXCEL_CELLS = phrase(
    "download_too_large_for_excel",
    "This table is too large for a workbook, which takes at most {cells} cells here. Download it as CSV.",
)


@dataclass(frozen=True, slots=True)
class Marked:
    """A number or text that a workbook highlights."""

    value: float | str


def excel_objection(rows: int, columns: int) -> Message | None:
    """Why no workbook of this size is written, if so."""
    if rows >= EXCEL_ROWS or columns > EXCEL_COLUMNS:
        return OVER_EXCEL(rows=EXCEL_ROWS, columns=EXCEL_COLUMNS)
    return OVER_EXCEL_CELLS(cells=MOST_EXCEL_CELLS) if rows * columns > MOST_EXCEL_CELLS else None


def fits_excel(rows: int, columns: int) -> bool:
    return excel_objection(rows, columns) is None


def write_rows(
    file: IO[bytes], header: Sequence[str], rows: Rows, count: int, kind: ExportFormat, decimal: DecimalMark
) -> None:
    """A CSV with decimal commas is separated by semicolons, as Excel expects where people write them."""
    if kind == "csv":
        _write_csv(file, header, rows, decimal)
    elif objection := excel_objection(count, len(header)):
        raise Refusal(objection, "format")
    else:
        _write_xlsx(file, header, rows)


def table_rows(table: Table, extra: Mapping[str, Sequence[Any]] | None = None) -> tuple[list[str], Rows]:
    """The header and rows of a whole table, followed by ``extra`` columns with a value for each row.

    With those it is the user's table handed back, so a cell such as ">100" stays as it was written.
    """
    extra, written = extra or {}, table.written if extra else {}
    header = [column.name for column in table.columns]
    for name in extra:
        while name in header:
            name += " (2)"
        header.append(name)

    def rows() -> Iterator[Iterable[Any]]:
        step = max(BLOCK_CELLS // len(header), 16)
        for start in range(0, table.profile.rows, step):
            part = slice(start, start + step)
            own = [_typed_cells(table, at, part) for at in range(len(table.columns))]
            for at, column in enumerate(table.columns):
                if texts := written.get(column.name):
                    own[at] = [texts.get(row, cell) for row, cell in enumerate(own[at], start)]
            yield from zip(*own, *(values[part] for values in extra.values()), strict=True)

    return header, rows()


def _typed_cells(table: Table, at: int, rows: slice) -> Sequence[Any]:
    kind = table.columns[at].type
    if kind == "numeric":
        return table.values[rows, at].tolist()
    texts = table.cells(at, rows)
    return [datetime.fromisoformat(text) if text else None for text in texts] if kind == "date" else texts


def _write_csv(file: IO[bytes], header: Sequence[str], rows: Rows, decimal: DecimalMark) -> None:
    text = io.TextIOWrapper(file, "utf-8-sig", newline="")  # Else Excel assumes a legacy encoding.
    writer = csv.writer(text, delimiter=";" if decimal == "," else ",")
    writer.writerows((_csv_cell(_plain(cell), decimal) for cell in row) for row in chain([header], rows))
    text.detach()


def _plain(cell: Any) -> Any:
    cell = cell.value if isinstance(cell, Marked) else cell
    cell = cell.item() if isinstance(cell, np.generic) else cell
    return None if isinstance(cell, float) and not math.isfinite(cell) else cell


def _csv_cell(cell: Any, decimal: DecimalMark) -> str:
    if isinstance(cell, float):
        return spell_number(cell).replace(".", decimal)
    if isinstance(cell, datetime):
        return str(cell).removesuffix(" 00:00:00")
    text = "" if cell is None else str(cell)
    formula = (
        text.lstrip().startswith(("=", "+", "-", "@")) and text.strip("+-") and read_number(text) is None
    )
    return "'" + text if formula else text


def _write_xlsx(file: IO[bytes], header: Sequence[str], rows: Rows) -> None:
    import xlsxwriter  # Not at the top, where it would slow every start.

    with xlsxwriter.Workbook(file, {"constant_memory": True, "remove_timezone": True}) as book:
        sheet, bold = book.add_worksheet(), book.add_format({"bold": True})
        day, moment = (book.add_format({"num_format": f}) for f in ("yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss"))
        marked = book.add_format({"bg_color": "#ffe9a8", "italic": True})
        sheet.freeze_panes(1, 0)
        for at, name in enumerate(header):
            sheet.set_column(at, at, min(max(len(name) + 2, 12), 40))
            sheet.write_string(0, at, name, bold)
        for line, row in enumerate(rows, start=1):
            for at, given in enumerate(row):
                cell, style = _plain(given), marked if isinstance(given, Marked) else None
                if isinstance(cell, datetime) and cell.replace(tzinfo=None) < FIRST_EXCEL_DAY:
                    sheet.write_string(line, at, str(cell).removesuffix(" 00:00:00"))
                elif isinstance(cell, datetime):
                    sheet.write_datetime(line, at, cell, moment if cell.hour or cell.minute else day)
                elif isinstance(cell, int | float):
                    sheet.write(line, at, cell, style)
                elif cell and len(str(cell)) > EXCEL_CELL:
                    raise Refusal(OVER_EXCEL_CELL(row=line, name=header[at], limit=EXCEL_CELL), "format")
                elif cell:
                    sheet.write_string(line, at, str(cell), style)
