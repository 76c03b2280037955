"""Any grid as a file for a paper: a workbook, a CSV or LaTeX."""

from collections.abc import Mapping
from pathlib import Path
from typing import Literal
from urllib.parse import urlencode

from babel.numbers import get_decimal_symbol

from intan.i18n import _, reader
from intan.results.exports import write_sheet
from intan.results.latex import latex_grid
from intan.results.panels import Cell, Grid, Link
from intan.tables.options import DecimalMark

PaperFormat = Literal["xlsx", "csv", "tex"]
SHOWN_WHOLE = 100  # Rows of a table for a paper.


def write_grid(path: Path, grid: Grid, kind: PaperFormat, decimal: DecimalMark = ".") -> None:
    if kind == "tex":
        path.write_text(latex_grid(grid), "utf-8")
        return
    rows = ([_plain(cell) for cell in row] for row in grid.rows)
    write_sheet(path, ([each.text for each in grid.headings], rows, len(grid.rows)), kind, decimal)


def _plain(cell: Cell | float | str | None) -> float | str | None:
    if not isinstance(cell, Cell):
        return cell
    return f"{cell.value} ({cell.note})" if cell.note and isinstance(cell.value, str) else cell.value


def paper_links(path: str, query: Mapping[str, str]) -> list[Link]:
    decimal = get_decimal_symbol(reader.get().code)
    return [
        Link(
            text=_("Download as {format}", format=name),
            path=f"{path}?{urlencode({**query, 'format': kind, 'decimal': decimal})}",
        )
        for kind, name in (("xlsx", "Excel"), ("csv", "CSV"), ("tex", "LaTeX"))
    ]
