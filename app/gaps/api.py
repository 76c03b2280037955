from typing import Annotated

from fastapi import APIRouter, Depends
from fastapi.responses import FileResponse

from app.errors import Conflict, NotFound
from app.experiments.api import InView
from app.gaps import export, phrases
from app.gaps.filling import Filling, fills_gaps
from app.i18n import _
from app.tables.export import ExportFormat
from app.tables.options import DecimalMark
from app.web.dependencies import Id
from app.web.downloads import send_rows

router = APIRouter(tags=["Experiments"])


def _filling(context: InView, run_id: Id | None = None) -> Filling:
    # Until the runs are ranked there is no best one to stand in for a missing ``run_id``.
    if not fills_gaps(context) or not (run_id or context.comparison.conclusion):
        raise Conflict(phrases.NOTHING_FILLED())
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
