from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse

from app.accounts.identity import CurrentUser
from app.projects.access import ViewableProject
from app.projects.api import get_project
from app.trash import api
from app.web.dependencies import Db
from app.web.templating import render

router = APIRouter()


@router.get("/projects/{id}/trash")
def trash(request: Request, project: ViewableProject, user: CurrentUser, db: Db) -> HTMLResponse:
    items = api.list_trash(project, db).items
    return render(request, "trash/trash.html", project=get_project(project, user, db), items=items)
