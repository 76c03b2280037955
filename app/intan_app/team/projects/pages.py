from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse

from intan_app.core.web.dependencies import Db
from intan_app.core.web.schemas import Pager, Paging
from intan_app.core.web.templating import render
from intan_app.team.accounts.identity import CurrentUser, identify, introduce
from intan_app.team.accounts.service import SHORTEST_PASSWORD
from intan_app.team.projects import api, members, members_api
from intan_app.team.projects.access import ViewableProject
from intan_app.views.history.api import list_experiments
from intan_app.views.history.schemas import Search
from intan_app.work.datasets.api import list_datasets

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


@router.get("/projects/{id}/members")
def membership(request: Request, project: ViewableProject, user: CurrentUser, db: Db) -> HTMLResponse:
    view = api.get_project(project, user, db)
    invitations = members_api.list_invitations(project, Pager(1000), db).items if view.role == "owner" else []
    return render(
        request,
        "projects/members.html",
        project=view,
        members=members_api.list_members(project, db).items,
        invitations=invitations,
    )


@router.get("/join/{token}")
def join(request: Request, token: str, db: Db) -> HTMLResponse:
    invitation = members.open_invitation(db, token)
    if credential := identify(request, db):
        introduce(request, credential)
    return render(
        request, "projects/join.html", token=token, invitation=invitation, shortest=SHORTEST_PASSWORD
    )
