from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse

from intan_app.core.web.dependencies import Db
from intan_app.core.web.schemas import Pager, Paging
from intan_app.core.web.templating import render
from intan_app.team.accounts.identity import CurrentUser
from intan_app.team.projects.access import ViewableProject
from intan_app.work.streams import api, charts, service
from intan_app.work.streams.api import StepBrief

router = APIRouter()

LATEST = 6


@router.get("/projects/{id}/streams")
def streams(
    request: Request, project: ViewableProject, user: CurrentUser, paging: Paging, db: Db
) -> HTMLResponse:
    listing = api.list_streams(project, user, paging, db)
    return render(request, "streams/streams.html", project=project, streams=listing)


@router.get("/streams/{id}")
def stream(request: Request, stream: api.ViewableStream, db: Db, x: str = "", y: str = "") -> HTMLResponse:
    shown, estimate = charts.shown_columns(stream, x, y), service.latest(db, stream, "estimate")
    return render(
        request,
        "streams/stream.html",
        project=stream.project,
        stream=api.get_stream(stream, db),
        choices=charts.column_choices(stream, shown),
        charts=charts.panels(db, stream, shown),
        estimate=estimate and StepBrief.of(estimate),
        steps=api.list_steps(stream, Pager(limit=LATEST), db).items,
        example={"rows": [dict.fromkeys(stream.columns or ["width", "height"], 1.5)]},
    )
