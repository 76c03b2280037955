from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse

from app.bundles import api
from app.web.dependencies import Db
from app.web.templating import render

router = APIRouter()


@router.get("/imports/{id}")
def importing(request: Request, taken: api.ViewableImport, db: Db) -> Response:
    if taken.experiment_id:
        return RedirectResponse(f"/experiments/{taken.experiment_id}", 303)
    return render(
        request, "bundles/import.html", taken=api.get_import(taken, db), project_id=taken.project_id
    )
