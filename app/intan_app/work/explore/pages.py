from fastapi import APIRouter, Request
from fastapi.responses import Response

from intan_app.core.downloads.service import BuiltPage
from intan_app.core.web.templating import render
from intan_app.work.datasets.api import ViewableDataset
from intan_app.work.datasets.service import profile_of
from intan_app.work.explore.api import WRITERS

router = APIRouter()


@router.get("/datasets/{id}/explore")
def explore(request: Request, dataset: ViewableDataset) -> Response:
    profile = profile_of(dataset)
    page = render(request, "explore/explore.html", dataset=dataset, project=dataset.project, profile=profile)
    return BuiltPage(dataset, page, f"{WRITERS}:write_tab_html", dataset.id, dict(request.query_params))
