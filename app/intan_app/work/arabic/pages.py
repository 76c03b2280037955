from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse

from intan.i18n import MessageView
from intan.methods.arabic.results import NO_SHAPING, Reader
from intan_app.core.web.dependencies import Db
from intan_app.core.web.schemas import Paging
from intan_app.core.web.templating import render
from intan_app.team.accounts.identity import CurrentUser
from intan_app.team.projects.access import ViewableProject
from intan_app.work.arabic import api, fonts
from intan_app.work.arabic.fonts import NO_FONTS

router = APIRouter()


@router.get("/projects/{id}/arabic_readings")
def readings(
    request: Request, project: ViewableProject, user: CurrentUser, paging: Paging, db: Db
) -> HTMLResponse:
    installed, can_read = fonts.installed(), fonts.can_join_letters()
    lacking = NO_SHAPING() if not can_read else None if installed else NO_FONTS()
    return render(
        request,
        "arabic/readings.html",
        project=project,
        readings=api.list_readings(project, user, paging, db),
        fonts={name: name for name in installed},
        can_read=can_read,
        lacking=MessageView.maybe(lacking),
    )


@router.get("/arabic_readings/{id}")
def reading(
    request: Request, reading: api.ViewableReading, db: Db, reader: Reader = "templates"
) -> HTMLResponse:
    view = api.get_reading(reading, db)
    shown = next((each for each in view.transcripts if each.reader == reader), None)
    return render(request, "arabic/reading.html", project=reading.project, reading=view, shown=shown)
