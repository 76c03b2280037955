from typing import Annotated

from fastapi import APIRouter, Path
from fastapi.responses import FileResponse, Response
from sqlalchemy.orm import Session

from app.datasets.api import ViewableDataset
from app.datasets.models import Dataset
from app.datasets.service import open_table
from app.errors import NotFound
from app.media.medium import PICTURE, RECORDING
from app.web.dependencies import LARGEST_ID, Db
from app.web.downloads import download

router = APIRouter(tags=["Datasets"])

Row = Annotated[int, Path(ge=1, le=LARGEST_ID, description="From 1.")]


@router.get("/datasets/{id}/rows/{row}/recording", response_class=Response)
def get_recording(dataset: ViewableDataset, row: Row, db: Db) -> FileResponse:
    """A row's recording as the methods hear it: a WAV file of one channel at 8 kHz."""
    content = _attachment(db, dataset, "recordings", RECORDING, row)
    # As a file, since Safari plays only what it can ask for in ranges.
    return download(f"recording {row}", ".wav", lambda path: path.write_bytes(content))


@router.get("/datasets/{id}/rows/{row}/picture", response_class=Response)
def get_picture(dataset: ViewableDataset, row: Row, db: Db) -> Response:
    """A row's picture as a small grey PNG."""
    return Response(_attachment(db, dataset, "pictures", PICTURE, row), media_type="image/png")


def _attachment(db: Session, dataset: Dataset, source: str, kind: str, row: int) -> bytes:
    table = open_table(db, dataset)
    if table.profile.shape.source != source or row > table.profile.rows:
        raise NotFound
    return table.attachment(kind, row - 1)
