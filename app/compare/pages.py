from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse

from algorithms.evaluation.plan import TaskName
from app.compare.api import get_advice
from app.datasets.api import ViewableDataset
from app.web.templating import render

router = APIRouter()


@router.get("/datasets/{id}/compare")
def compare(request: Request, dataset: ViewableDataset, task: TaskName | None = None) -> HTMLResponse:
    advice = get_advice(dataset, task)
    return render(request, "compare/compare.html", dataset=dataset, project=dataset.project, advice=advice)
