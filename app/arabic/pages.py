from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse

from algorithms.arabic.phrases import NO_SHAPING
from algorithms.arabic.results import Reader
from app.accounts.identity import CurrentUser
from app.arabic import api, fonts, phrases
from app.message_view import MessageView
from app.projects.access import ViewableProject
from app.web.dependencies import Db
from app.web.schemas import Paging
from app.web.templating import render

router = APIRouter()


@router.get("/projects/{id}/arabic_readings")
def readings(
    request: Request, project: ViewableProject, user: CurrentUser, paging: Paging, db: Db
) -> HTMLResponse:
    installed, can_read = fonts.installed(), fonts.can_join_letters()
    lacking = NO_SHAPING() if not can_read else None if installed else phrases.NO_FONTS()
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
