from fastapi import APIRouter
from fastapi.responses import FileResponse

from app.clusters import phrases
from app.clusters.common import is_clustering
from app.clusters.export import labelled_rows
from app.errors import Conflict, NotFound
from app.experiments.api import InView
from app.tables.export import ExportFormat
from app.tables.options import DecimalMark
from app.web.dependencies import Id
from app.web.downloads import send_rows

router = APIRouter(tags=["Experiments"])


@router.get("/experiments/{id}/clusters", response_class=FileResponse)
def export_clusters(
    context: InView, format: ExportFormat = "csv", decimal: DecimalMark = ".", run_id: Id | None = None
) -> FileResponse:
    """The table with each row's cluster and confidence: from every finished run, or from `run_id` alone."""
    runs = context.finished if is_clustering(context) else []
    if not runs:
        raise Conflict(phrases.NO_CLUSTERS())
    if not (runs := [run for run in runs if run_id in (None, run.id)]):
        raise NotFound
    header, rows = labelled_rows(context, runs)
    return send_rows(context.experiment.name, header, rows, context.table.profile.rows, format, decimal)
