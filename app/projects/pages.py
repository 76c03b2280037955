from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse

from app.accounts.identity import CurrentUser
from app.datasets.api import list_datasets
from app.history.api import list_experiments
from app.history.schemas import Search
from app.projects import api
from app.projects.access import ViewableProject
from app.web.dependencies import Db
from app.web.schemas import Pager, Paging
from app.web.templating import render

router = APIRouter()

LATEST = 8


@router.get("/")
def home(request: Request, user: CurrentUser, db: Db) -> HTMLResponse:
    return render(
        request,
        "projects/home.html",
        projects=api.list_projects(user, Pager(limit=1000), db).items,
        experiments=list_experiments(Search(limit=LATEST), user, db).items,
    )


@router.get("/projects/{id}")
def project(
    request: Request, project: ViewableProject, user: CurrentUser, paging: Paging, db: Db
) -> HTMLResponse:
    return render(
        request,
        "projects/project.html",
        project=api.get_project(project, user, db),
        datasets=list_datasets(project, user, paging, db),
        experiments=list_experiments(Search(project_id=project.id, limit=LATEST), user, db).items,
    )
