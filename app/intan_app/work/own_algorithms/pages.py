from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse

from intan.resources import resource
from intan_app.core.blobs import cache
from intan_app.core.web.dependencies import Db
from intan_app.core.web.schemas import Pager, Paging
from intan_app.core.web.templating import render
from intan_app.team.accounts.identity import CurrentUser
from intan_app.team.projects.access import ViewableProject
from intan_app.work.datasets.api import list_datasets
from intan_app.work.own_algorithms import access, api, service
from intan_app.work.own_algorithms.api import OwnAlgorithmView

router = APIRouter()

TABLES_OFFERED = 8


@router.get("/projects/{id}/uploads")
def algorithms(
    request: Request, project: ViewableProject, user: CurrentUser, paging: Paging, db: Db
) -> HTMLResponse:
    return render(
        request,
        "own_algorithms/algorithms.html",
        project=project,
        algorithms=api.list_algorithms(project, user, paging, db),
        obstacle=access.obstacle(db, user.id),
        example=(resource("examples") / "centroid.py").read_text("utf-8"),
    )


@router.get("/uploads/{id}")
def algorithm(request: Request, algorithm: api.ViewableAlgorithm, user: CurrentUser, db: Db) -> HTMLResponse:
    tables = list_datasets(algorithm.project, user, Pager(limit=TABLES_OFFERED), db).items
    versions = service.versions_of(algorithm).filter_by(trashed_at=None)
    source = cache.path(db, algorithm.source) if algorithm.kind == "python" else None
    return render(
        request,
        "own_algorithms/algorithm.html",
        project=algorithm.project,
        algorithm=OwnAlgorithmView.of(algorithm),
        versions=Pager().list(db, versions, OwnAlgorithmView.of).items,
        tables=[table for table in tables if table.status == "done"],
        obstacle=access.obstacle(db, user.id),
        source=source and source.read_text("utf-8-sig", errors="replace"),
    )
