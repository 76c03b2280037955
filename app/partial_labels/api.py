from fastapi import APIRouter
from fastapi.responses import FileResponse

from app.errors import Conflict, NotFound
from app.experiments.api import InView
from app.partial_labels import phrases
from app.partial_labels.inferred import inferring_runs, rows_with_classes
from app.tables.export import ExportFormat
from app.tables.options import DecimalMark
from app.web.dependencies import Id
from app.web.downloads import send_rows

router = APIRouter(tags=["Experiments"])


@router.get("/experiments/{id}/predicted-classes", response_class=FileResponse)
def export_predicted_classes(
    context: InView, format: ExportFormat = "csv", decimal: DecimalMark = ".", run_id: Id | None = None
) -> FileResponse:
    """The table with a class for each unlabelled row: from every method that gives one, or from `run_id`."""
    if not (runs := inferring_runs(context)):
        raise Conflict(phrases.NOTHING_INFERRED())
    if not (runs := [run for run in runs if run_id in (None, run.id)]):
        raise NotFound
    header, rows = rows_with_classes(context, runs)
    return send_rows(context.experiment.name, header, rows, context.table.profile.rows, format, decimal)
