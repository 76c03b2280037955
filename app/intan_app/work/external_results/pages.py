from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse

from intan_app.core.web.templating import render
from intan_app.work.experiments.api import EditableExperiment

router = APIRouter()


@router.get("/experiments/{id}/results")
def add_results(request: Request, experiment: EditableExperiment) -> HTMLResponse:
    return render(request, "external_results/results.html", project=experiment.project, experiment=experiment)
