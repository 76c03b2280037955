from typing import Annotated

from fastapi import APIRouter, File
from fastapi.responses import Response

from intan.methods.arabic.results import Reader
from intan_app.core.blobs import service as blobs
from intan_app.core.errors import NotFound
from intan_app.core.web.dependencies import Db, Wait, wait_until_ended
from intan_app.core.web.downloads import download, sends
from intan_app.core.web.schemas import Listing, Paging
from intan_app.team.accounts.identity import CurrentUser
from intan_app.team.projects.access import EditableProject, ViewableProject, member_access
from intan_app.team.projects.service import visible
from intan_app.work.arabic import fonts, service
from intan_app.work.arabic.models import ArabicReading
from intan_app.work.arabic.schemas import (
    NewReading,
    NewSample,
    ReadingBrief,
    ReadingChanges,
    ReadingView,
    reading_view,
)

router = APIRouter(tags=["Printed Arabic"])

ViewableReading = Annotated[ArabicReading, member_access(ArabicReading, "viewer")]
EditableReading = Annotated[ArabicReading, member_access(ArabicReading, "editor")]


@router.get("/arabic_fonts")
def list_fonts(user: CurrentUser) -> Listing[str]:
    """List the installed fonts that a reading may name."""
    return Listing(items=list(fonts.installed()))


@router.post("/projects/{id}/arabic_readings", status_code=201)
def read_page(
    project: EditableProject, form: Annotated[NewReading, File()], user: CurrentUser, db: Db, wait: Wait = 0
) -> ReadingView:
    """Upload a picture of a printed page, and read its text."""
    return get_reading(service.upload(db, project.id, user.id, form), db, wait)


@router.post("/projects/{id}/arabic_readings/sample", status_code=201)
def read_sample(
    project: EditableProject, body: NewSample, user: CurrentUser, db: Db, wait: Wait = 0
) -> ReadingView:
    """Print a text in an installed font, and read it back."""
    return get_reading(service.sample(db, project.id, user.id, body), db, wait)


@router.get("/projects/{id}/arabic_readings")
def list_readings(
    project: ViewableProject, user: CurrentUser, paging: Paging, db: Db
) -> Listing[ReadingBrief]:
    """List a project's read pages."""
    return paging.list(db, visible(ArabicReading, user, project.id), ReadingBrief.of)


@router.get("/arabic_readings/{id}")
def get_reading(reading: ViewableReading, db: Db, wait: Wait = 0) -> ReadingView:
    """Get a page's text, with the boxes of its lines and letters."""
    wait_until_ended(db, reading, wait)
    return reading_view(reading)


@router.patch("/arabic_readings/{id}")
def change_reading(reading: EditableReading, body: ReadingChanges) -> ReadingView:
    """Rename a read page, or give its true text to measure the errors by."""
    body.apply(reading)
    return reading_view(reading)


@router.get("/arabic_readings/{id}/picture", **sends("png"))
def get_picture(reading: ViewableReading, db: Db) -> Response:
    """Download the straightened page as a grey PNG. The boxes are in its pixels."""
    if reading.picture is None:
        raise NotFound
    return Response(blobs.content(db, reading.picture), media_type="image/png")


@router.get("/arabic_readings/{id}/text", **sends("txt"))
def get_text(reading: ViewableReading, reader: Reader = "templates") -> Response:
    """Download one reader's text as a UTF-8 file."""
    texts = {transcript.reader: transcript.text for transcript in reading.transcripts}
    if reader not in texts:
        raise NotFound
    return download(reading.name, ".txt", lambda path: path.write_text(f"{texts[reader]}\n", "utf-8"))
