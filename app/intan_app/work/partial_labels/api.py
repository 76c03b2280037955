from fastapi import APIRouter
from fastapi.responses import FileResponse

from intan.messages import phrase
from intan.tables.export import ExportFormat
from intan.tables.options import DecimalMark
from intan_app.core.errors import Conflict, NotFound
from intan_app.core.web.dependencies import Id
from intan_app.core.web.downloads import send_rows
from intan_app.work.experiments.api import InView
from intan_app.work.partial_labels.inferred import inferring_runs, rows_with_classes

router = APIRouter(tags=["Experiments"])

NOTHING_INFERRED = phrase(
    "partial_nothing_to_export",
    "There are no predicted classes to export. They need a table with rows whose class is empty, "
    "and a finished run of a method that learns from such rows.",
)


@router.get("/experiments/{id}/predicted-classes", response_class=FileResponse)
def export_predicted_classes(
    context: InView, format: ExportFormat = "csv", decimal: DecimalMark = ".", run_id: Id | None = None
) -> FileResponse:
    """The table with a class for each unlabelled row: from every method that gives one, or from `run_id`."""
    if not (runs := inferring_runs(context)):
        raise Conflict(NOTHING_INFERRED())
    if not (runs := [run for run in runs if run_id in (None, run.id)]):
        raise NotFound
    header, rows = rows_with_classes(context, runs)
    return send_rows(context.experiment.name, header, rows, context.table.profile.rows, format, decimal)
