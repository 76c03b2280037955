from fastapi import APIRouter
from fastapi.responses import FileResponse

from intan.messages import phrase
from intan.tables.export import ExportFormat
from intan.tables.options import DecimalMark
from intan_app.core.errors import Conflict, NotFound
from intan_app.core.web.dependencies import Id
from intan_app.core.web.downloads import send_rows
from intan_app.work.clusters.common import is_clustering
from intan_app.work.clusters.export import labelled_rows
from intan_app.work.experiments.api import InView

router = APIRouter(tags=["Experiments"])

NO_CLUSTERS = phrase(
    "clusters_none_to_export",
    "There are no clusters to export: no clustering run of this experiment is done.",
)


@router.get("/experiments/{id}/clusters", response_class=FileResponse)
def export_clusters(
    context: InView, format: ExportFormat = "csv", decimal: DecimalMark = ".", run_id: Id | None = None
) -> FileResponse:
    """The table with each row's cluster and confidence: from every finished run, or from `run_id` alone."""
    runs = context.finished if is_clustering(context) else []
    if not runs:
        raise Conflict(NO_CLUSTERS())
    if not (runs := [run for run in runs if run_id in (None, run.id)]):
        raise NotFound
    header, rows = labelled_rows(context, runs)
    return send_rows(context.experiment.name, header, rows, context.table.profile.rows, format, decimal)
