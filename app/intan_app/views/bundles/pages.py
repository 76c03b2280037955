from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse

from intan_app.core.web.dependencies import Db
from intan_app.core.web.templating import render
from intan_app.views.bundles import api

router = APIRouter()


@router.get("/imports/{id}")
def importing(request: Request, taken: api.ViewableImport, db: Db) -> Response:
    if taken.experiment_id:
        return RedirectResponse(f"/experiments/{taken.experiment_id}", 303)
    return render(
        request, "bundles/import.html", taken=api.get_import(taken, db), project_id=taken.project_id
    )
