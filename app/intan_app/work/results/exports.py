"""Reports and exports: each route, then the function with which a job writes its file."""

from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

from fastapi import APIRouter
from fastapi.responses import Response
from sqlalchemy.orm import Session

from intan.i18n import _
from intan.results.across_tables import score_matrix
from intan.results.context import Context
from intan.results.exports import SheetName, sheet, write_sheet
from intan.results.overview import Overview
from intan.results.papers import latex_grid, latex_table
from intan.results.report import content_policy, report_html
from intan.results.views import Export, views_of
from intan.tables.export import ExportFormat
from intan.tables.options import DecimalMark
from intan.tasks import TASKS
from intan_app.core.downloads.service import BuiltFile
from intan_app.core.errors import Conflict, NotFound
from intan_app.core.web.dependencies import Id
from intan_app.core.web.downloads import sends
from intan_app.work.analyses.service import context_of
from intan_app.work.experiments.api import ViewableExperiment
from intan_app.work.experiments.models import Experiment
from intan_app.work.results.api import InView

router = APIRouter(tags=["Reports"])

EXPORTS = {export.route: export for task in TASKS.values() for export in views_of(task).exports}


def _ids(context: Context) -> tuple[int, int]:
    return context.experiment.id, context.comparison.dataset.id


def _context(db: Session, id: int, dataset_id: int | None = None) -> Context:
    return context_of(db, db.get_one(Experiment, id), dataset_id)


@router.get("/experiments/{id}/report", **sends("html"))
def get_report(experiment: ViewableExperiment, inline: bool = False) -> Response:
    """Download the report as one self-contained HTML file. With `inline` it is shown, not saved."""
    return report_reply(experiment, inline=inline, with_note=True)


def report_reply(experiment: Experiment, *, inline: bool, with_note: bool) -> Response:
    name = None if inline else experiment.name
    reply = BuiltFile(experiment, name, ".html", write_report, experiment.id, with_note)
    if inline:
        reply.headers["Content-Security-Policy"] = f"{content_policy()}; frame-ancestors 'none'"
    return reply


def write_report(db: Session, path: Path, id: int, with_note: bool) -> None:
    experiment = _context(db, id).experiment
    path.write_text(report_html(experiment if with_note else replace(experiment, note="")), "utf-8")


@router.get("/experiments/{id}/latex", **sends("tex"))
def get_latex(context: InView, all_tables: bool = False) -> Response:
    """Download the results on one table as LaTeX, or each method's score on `all_tables`."""
    name = context.experiment.name
    return BuiltFile(context.experiment, name, ".tex", write_latex, _ids(context), all_tables)


def write_latex(db: Session, path: Path, ids: list[int], all_tables: bool) -> None:
    context = _context(db, *ids)
    text = latex_grid(score_matrix(context)) if all_tables else latex_table(Overview.of(context))
    path.write_text(text, "utf-8")


@router.get("/experiments/{id}/exports/{name}", **sends("xlsx", "csv", "json"))
def export_sheet(
    context: InView,
    name: SheetName,
    format: ExportFormat | Literal["json"] = "xlsx",
    decimal: DecimalMark = ".",
) -> Response:
    """Download the scores on all tables, or the splits, predictions or features on one of them."""
    title = f"{context.experiment.name} {name}"
    return BuiltFile(
        context.experiment, title, f".{format}", write_named, _ids(context), name, format, decimal
    )


def write_named(db: Session, path: Path, ids: list[int], name: str, *form: Any) -> None:
    write_sheet(path, sheet(name, _context(db, *ids)), *form)


def _add_route(export: Export) -> None:
    def get(
        context: InView, format: ExportFormat = "csv", decimal: DecimalMark = ".", run_id: Id | None = None
    ) -> Response:
        title, asked = _(export.name, name=context.experiment.name), (export.route, run_id, format, decimal)
        return BuiltFile(context.experiment, title, f".{format}", write_export, _ids(context), *asked)

    name = f"export_{export.route.replace('-', '_')}"
    router.get(
        f"/experiments/{{id}}/{export.route}",
        name=name,
        description=export.description,
        **sends("xlsx", "csv"),
    )(get)


for each in EXPORTS.values():
    _add_route(each)


def write_export(db: Session, path: Path, ids: list[int], route: str, run_id: int | None, *form: Any) -> None:
    context, export = _context(db, *ids), EXPORTS[route]
    runs = export.runs(context) if export in views_of(context.task).exports else []
    # Until the runs are ranked there is no best one to stand in for a missing ``run_id``.
    if not runs or (export.of_best and not (run_id or context.comparison.conclusion)):
        raise Conflict(export.nothing())
    if not (runs := [run for run in runs if run_id in (None, run.id)]):
        raise NotFound
    write_sheet(path, export.sheet(context, runs), *form)
