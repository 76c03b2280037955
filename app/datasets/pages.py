from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse

from app.datasets.api import ViewableDataset, get_dataset
from app.web.dependencies import Db
from app.web.templating import render

router = APIRouter()


@router.get("/datasets/{id}")
def table(request: Request, dataset: ViewableDataset, db: Db) -> HTMLResponse:
    return render(request, "datasets/table.html", dataset=get_dataset(dataset, db), project=dataset.project)
