from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse

from intan_app.core.web.dependencies import Db
from intan_app.core.web.templating import render
from intan_app.team.accounts.identity import CurrentUser
from intan_app.team.projects.access import ViewableProject
from intan_app.team.projects.api import get_project
from intan_app.views.trash import api

router = APIRouter()


@router.get("/projects/{id}/trash")
def trash(request: Request, project: ViewableProject, user: CurrentUser, db: Db) -> HTMLResponse:
    items = api.list_trash(project, db).items
    return render(request, "trash/trash.html", project=get_project(project, user, db), items=items)
