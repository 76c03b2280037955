from pathlib import Path
from typing import Literal

from fastapi import APIRouter
from fastapi.responses import FileResponse, HTMLResponse, Response
from pydantic_core import to_json

from intan.plain import plain
from intan.tables.export import ExportFormat, Rows
from intan.tables.options import DecimalMark
from intan_app.core.web.dependencies import Db
from intan_app.core.web.downloads import download, send_rows
from intan_app.views.reports.document import content_policy, report_html
from intan_app.views.reports.latex import latex_table
from intan_app.views.reports.sheets import SheetName, sheet
from intan_app.work.experiments.api import InView, ViewableExperiment
from intan_app.work.experiments.overview import Overview

router = APIRouter(tags=["Reports"])


def report_response(html: str) -> HTMLResponse:
    return HTMLResponse(
        html, headers={"Content-Security-Policy": f"{content_policy()}; frame-ancestors 'none'"}
    )


@router.get("/experiments/{id}/report", response_class=Response)
def get_report(experiment: ViewableExperiment, db: Db, inline: bool = False) -> Response:
    """One self-contained HTML file; with `inline`, shown in the browser instead of saved."""
    html = report_html(db, experiment)
    if inline:
        return report_response(html)
    return download(experiment.name, ".html", lambda path: path.write_text(html, "utf-8"))


@router.get("/experiments/{id}/latex", response_class=Response)
def get_latex(context: InView) -> FileResponse:
    """The table of results on one of the experiment's tables."""
    text = latex_table(Overview.of(context))
    return download(context.experiment.name, ".tex", lambda path: path.write_text(text, "utf-8"))


@router.get("/experiments/{id}/exports/{name}", response_class=Response)
def export_sheet(
    context: InView,
    name: SheetName,
    format: ExportFormat | Literal["json"] = "xlsx",
    decimal: DecimalMark = ".",
) -> FileResponse:
    """Scores on all the experiment's tables, or the splits, predictions or features on one of them."""
    title, (header, rows, count) = f"{context.experiment.name} {name}", sheet(name, context)
    if format == "json":
        return download(title, ".json", lambda path: _write_json(path, header, rows))
    return send_rows(title, header, rows, count, format, decimal)


def _write_json(path: Path, header: list[str], rows: Rows) -> None:
    with path.open("wb") as file:
        file.write(b"[")
        for number, row in enumerate(rows):
            record = to_json(dict(zip(header, plain(row), strict=True)), inf_nan_mode="null")
            file.write((b",\n" if number else b"\n") + record)
        file.write(b"\n]\n")
