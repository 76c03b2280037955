"""An experiment's table, sent back with what the methods found added to it."""

from collections.abc import Sequence
from pathlib import Path
from urllib.parse import urlencode

from babel.numbers import get_decimal_symbol
from fastapi.responses import FileResponse

from algorithms.messages import Refusal
from app.experiments import download_phrases
from app.experiments.context import Context
from app.experiments.models import Run
from app.i18n import _, reader
from app.tables.export import EXCEL_COLUMNS, EXCEL_ROWS, ExportFormat, Rows, write_rows
from app.tables.options import DecimalMark
from app.web.downloads import download
from app.web.panels import Link
from app.web.problems import API_PREFIX

MOST_EXCEL_CELLS = 5_000_000  # A workbook is written whole before it is sent, which then takes a minute.


def fits_excel(rows: int, columns: int) -> bool:
    return rows < EXCEL_ROWS and columns <= EXCEL_COLUMNS and rows * columns <= MOST_EXCEL_CELLS


def send_rows(
    name: str, header: Sequence[str], rows: Rows, count: int, kind: ExportFormat, decimal: DecimalMark
) -> FileResponse:
    if kind == "xlsx" and not fits_excel(count, len(header)):
        raise Refusal(download_phrases.TOO_LARGE_FOR_EXCEL(cells=MOST_EXCEL_CELLS), "format")

    def write(path: Path) -> None:
        with path.open("wb") as file:
            write_rows(file, header, rows, kind, decimal)

    return download(name, f".{kind}", write)


def download_links(context: Context, route: str, what: str, *, excel: bool, **query: object) -> list[Link]:
    """To the experiment's ``route``. The CSV has the decimal mark of the reader's language."""

    def path(**own: str) -> str:
        asked = urlencode({**own, **query, "dataset_id": context.comparison.dataset_id})
        return f"{API_PREFIX}/experiments/{context.experiment.id}/{route}?{asked}"

    decimal = get_decimal_symbol(reader.get().code)
    workbook = Link(text=_("{contents}, Excel", contents=what), path=path(format="xlsx"))
    text = Link(text=_("{contents}, CSV", contents=what), path=path(format="csv", decimal=decimal))
    return [workbook, text] if excel else [text]


def distinct_labels(context: Context, runs: Sequence[Run]) -> list[str]:
    """The runs' names, with the run's number where two are alike, so that they can head columns."""
    labels = [context.label(run.id) for run in runs]
    return [
        f"{label} #{run.id}" if labels.count(label) > 1 else label
        for run, label in zip(runs, labels, strict=True)
    ]
