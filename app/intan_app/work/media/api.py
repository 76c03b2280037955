from typing import Annotated

from fastapi import APIRouter, Path
from fastapi.responses import FileResponse, Response
from sqlalchemy.orm import Session

from intan.tables.media.medium import PICTURE, RECORDING
from intan_app.core.errors import NotFound
from intan_app.core.web.dependencies import LARGEST_ID, Db
from intan_app.core.web.downloads import download, sends
from intan_app.work.datasets.api import ViewableDataset
from intan_app.work.datasets.models import Dataset
from intan_app.work.datasets.service import open_table

router = APIRouter(tags=["Datasets"])

Row = Annotated[int, Path(ge=1, le=LARGEST_ID, description="From 1.")]


@router.get("/datasets/{id}/rows/{row}/recording", **sends("wav"))
def get_recording(dataset: ViewableDataset, row: Row, db: Db) -> FileResponse:
    """Download a row's recording as the methods hear it: a WAV file of one channel at 8 kHz."""
    content = _attachment(db, dataset, "recordings", RECORDING, row)
    # As a file, since Safari plays only what it can ask for in ranges.
    return download(f"recording {row}", ".wav", lambda path: path.write_bytes(content))


@router.get("/datasets/{id}/rows/{row}/picture", **sends("png"))
def get_picture(dataset: ViewableDataset, row: Row, db: Db) -> Response:
    """Download a row's picture as a small grey PNG."""
    return Response(_attachment(db, dataset, "pictures", PICTURE, row), media_type="image/png")


def _attachment(db: Session, dataset: Dataset, source: str, kind: str, row: int) -> bytes:
    table = open_table(db, dataset)
    if table.profile.shape.source != source or row > table.profile.rows:
        raise NotFound
    return table.attachment(kind, row - 1)
