from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse

from intan_app.core.web.dependencies import Db
from intan_app.core.web.schemas import Pager
from intan_app.core.web.templating import render
from intan_app.team.accounts.identity import CurrentUser, identify, introduce
from intan_app.team.accounts.service import SHORTEST_PASSWORD
from intan_app.team.projects import api, service
from intan_app.team.projects.access import ViewableProject

router = APIRouter()


@router.get("/projects/{id}/members")
def membership(request: Request, project: ViewableProject, user: CurrentUser, db: Db) -> HTMLResponse:
    view = api.get_project(project, user, db)
    invitations = api.list_invitations(project, Pager(1000), db).items if view.role == "owner" else []
    return render(
        request,
        "projects/members.html",
        project=view,
        members=api.list_members(project, db).items,
        invitations=invitations,
    )


@router.get("/join/{token}")
def join(request: Request, token: str, db: Db) -> HTMLResponse:
    invitation = service.open_invitation(db, token)
    if credential := identify(request, db):
        introduce(request, credential)
    return render(
        request, "projects/join.html", token=token, invitation=invitation, shortest=SHORTEST_PASSWORD
    )
