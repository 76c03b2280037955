from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse

from intan_app.core.jobs import service as jobs
from intan_app.core.web.dependencies import Db
from intan_app.core.web.schemas import Pager, Paging
from intan_app.core.web.templating import render
from intan_app.team.accounts.identity import CurrentUser
from intan_app.team.projects import api
from intan_app.team.projects.access import ViewableProject
from intan_app.views.history.api import list_experiments
from intan_app.views.history.schemas import Search
from intan_app.work.datasets.api import list_datasets

router = APIRouter()

LATEST = 8


@router.get("/")
def home(request: Request, user: CurrentUser, db: Db) -> HTMLResponse:
    projects = api.list_projects(user, Pager(limit=1000), db).items
    return render(
        request,
        "home/home.html",
        projects=projects,
        busy=jobs.under_way(db, [each.id for each in projects]),
        experiments=list_experiments(Search(limit=LATEST), user, db).items,
    )


@router.get("/projects/{id}")
def project(
    request: Request, project: ViewableProject, user: CurrentUser, paging: Paging, db: Db
) -> HTMLResponse:
    return render(
        request,
        "home/project.html",
        project=api.get_project(project, user, db),
        busy=jobs.under_way(db, [project.id]),
        datasets=list_datasets(project, user, paging, db),
        experiments=list_experiments(Search(project_id=project.id, limit=LATEST), user, db).items,
    )
