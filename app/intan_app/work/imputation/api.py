from typing import Annotated

from fastapi import APIRouter, Depends
from fastapi.responses import FileResponse

from intan.i18n import _
from intan.messages import phrase
from intan.tables.export import ExportFormat
from intan.tables.options import DecimalMark
from intan_app.core.errors import Conflict, NotFound
from intan_app.core.web.dependencies import Id
from intan_app.core.web.downloads import send_rows
from intan_app.work.experiments.api import InView
from intan_app.work.imputation import export
from intan_app.work.imputation.filling import Filling, fills_gaps

router = APIRouter(tags=["Experiments"])

NOTHING_FILLED = phrase(
    "gaps_nothing_to_export",
    "There is nothing to export: this experiment has not finished comparing gap fillers.",
)


def _filling(context: InView, run_id: Id | None = None) -> Filling:
    # Until the runs are ranked there is no best one to stand in for a missing ``run_id``.
    if not fills_gaps(context) or not (run_id or context.comparison.conclusion):
        raise Conflict(NOTHING_FILLED())
    for run in context.finished:
        if run_id in (None, run.id):
            return Filling(context, run)
    raise NotFound


Chosen = Annotated[Filling, Depends(_filling)]


@router.get("/experiments/{id}/filled", response_class=FileResponse)
def export_filled_table(
    filling: Chosen, format: ExportFormat = "csv", decimal: DecimalMark = "."
) -> FileResponse:
    """The table with its gaps filled and marked, by the best method or by `run_id`."""
    context, (header, rows) = filling.context, export.filled_rows(filling)
    name = _("{name} filled", name=context.experiment.name)
    return send_rows(name, header, rows, context.table.profile.rows, format, decimal)


@router.get("/experiments/{id}/suspect-cells", response_class=FileResponse)
def export_suspect_cells(
    filling: Chosen, format: ExportFormat = "csv", decimal: DecimalMark = "."
) -> FileResponse:
    """The known cells that look wrong to the best method, or to `run_id`; the worst come first."""
    name = _("{name} suspect cells", name=filling.context.experiment.name)
    header, rows = export.suspect_headings(), export.suspect_rows(filling)
    return send_rows(name, header, rows, len(filling.suspects), format, decimal)
