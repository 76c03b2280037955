import io
import json
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Query, UploadFile
from fastapi.responses import Response, StreamingResponse
from pydantic_core import to_json
from sqlalchemy import select
from sqlalchemy.orm import Session

from intan.messages import phrase
from intan.portable.kinds import CARD_POLICY, SUFFIXES, Kind
from intan.results.exports import write_sheet
from intan.tables.export import ExportFormat
from intan.tables.options import DecimalMark
from intan_app.core.blobs import service as blobs
from intan_app.core.blobs.service import store_upload
from intan_app.core.downloads.service import BuiltFile
from intan_app.core.errors import Conflict
from intan_app.core.web.dependencies import LARGEST_ID, Db, Wait, wait_until_ended
from intan_app.core.web.downloads import sends
from intan_app.core.web.schemas import Listing, Paging
from intan_app.team.accounts.identity import CurrentUser
from intan_app.team.projects.access import member_access
from intan_app.team.projects.receipts import Once
from intan_app.work.experiments.api import EditableRun
from intan_app.work.models import service
from intan_app.work.models.models import Model, Prediction
from intan_app.work.models.schemas import (
    ModelView,
    NewModel,
    NewObjects,
    PredictionBrief,
    PredictionView,
    prediction_view,
)

router = APIRouter(tags=["Models"])

ViewableModel = Annotated[Model, member_access(Model, "viewer")]
EditableModel = Annotated[Model, member_access(Model, "editor")]
ViewablePrediction = Annotated[Prediction, member_access(Prediction, "viewer")]
Offset = Annotated[int, Query(ge=0, le=LARGEST_ID)]
RowNumber = Annotated[int, Query(ge=1, le=LARGEST_ID)]
Limit = Annotated[int, Query(ge=1, le=100_000)]
USUAL_LIMIT = 1000
USUAL_WAIT = 60

NOT_DOWNLOADABLE = phrase(
    "model_not_downloadable",
    "A model with uploaded code cannot be downloaded: it is fitted again in the sandbox for each prediction.",
)


@router.post("/runs/{id}/model", status_code=201)
def use_run(
    run: EditableRun, user: CurrentUser, db: Db, body: NewModel | None = None, wait: Wait = 0
) -> ModelView:
    """Fit the run's candidate on all rows. Asking again with the same decision gives the same model."""
    return get_model(service.model_of(db, run, user.id, body.decision if body else None), db, wait)


@router.get("/models/{id}")
def get_model(model: ViewableModel, db: Db, wait: Wait = 0) -> ModelView:
    """Get a model's status and decision rule."""
    wait_until_ended(db, model, wait)
    return ModelView.of(model)


@router.get("/models/{id}/file", **sends("skops"))
def download_model(model: ViewableModel) -> Response:
    """Download the model in skops format, which `intan.load_model` opens as a scikit-learn estimator."""
    return _taken_away(model, "file")


@router.get("/models/{id}/onnx", **sends("onnx"))
def download_onnx(model: ViewableModel) -> Response:
    """The model with its preparation, calibration and threshold, checked against it on its training rows.

    One input of shape (rows, 1) for each column; outputs `class` and `probabilities`, or `value`.
    """
    return _taken_away(model, "onnx")


@router.get("/models/{id}/workbook", **sends("xlsx"))
def download_workbook(model: ViewableModel) -> Response:
    """Download a linear model, half-plane or single tree as a workbook of formulas."""
    return _taken_away(model, "workbook")


@router.get("/models/{id}/card", **sends("html"))
def get_model_card(model: ViewableModel) -> Response:
    """One HTML page: the model's columns, scores and doubts, and which of its files hold training rows."""
    reply = _taken_away(model, "card")
    reply.headers["Content-Security-Policy"] = f"{CARD_POLICY}; frame-ancestors 'none'"
    return reply


def _taken_away(model: Model, kind: Kind) -> Response:
    if model.run.candidate.own_algorithms:
        raise Conflict(NOT_DOWNLOADABLE())
    service.require_ready(model)
    write = "intan_app.work.models.writers:write_model"
    return BuiltFile(model, None if kind == "card" else "model", SUFFIXES[kind], write, model.id, kind)


@router.post("/models/{id}/predictions", status_code=201, response_model=PredictionView)
def predict_rows(
    model: EditableModel, body: NewObjects, user: CurrentUser, db: Db, once: Once, wait: Wait = USUAL_WAIT
) -> Response:
    """Answer for objects given as column name to value."""
    service.require_ready(model)
    source = blobs.put(db, io.BytesIO(json.dumps(body.rows).encode()))
    count = len(body.rows)
    body.rows.clear()  # Makes room for the answers.
    prediction = once(Prediction, lambda: service.predict(db, model, source, None, user.id))
    return _reply(db, prediction, wait, 0, count, 201)


@router.post("/models/{id}/predictions/file", status_code=201, response_model=PredictionView)
def predict_file(
    model: EditableModel, file: UploadFile, user: CurrentUser, db: Db, once: Once, wait: Wait = USUAL_WAIT
) -> Response:
    """Answer for the rows of a file, in any format that a table may have."""
    service.require_ready(model)
    source, name = store_upload(db, file)
    prediction = once(Prediction, lambda: service.predict(db, model, source, name, user.id))
    return _reply(db, prediction, wait, 0, USUAL_LIMIT, 201)


@router.get("/models/{id}/predictions")
def list_predictions(model: ViewableModel, paging: Paging, db: Db) -> Listing[PredictionBrief]:
    """List a model's earlier predictions."""
    return paging.list(db, select(Prediction).filter_by(model_id=model.id), PredictionBrief.of)


@router.get("/predictions/{id}", response_model=PredictionView)
def get_prediction(
    prediction: ViewablePrediction, db: Db, wait: Wait = 0, offset: Offset = 0, limit: Limit = USUAL_LIMIT
) -> Response:
    """Get a prediction's rows, a page at a time."""
    return _reply(db, prediction, wait, offset, limit, 200)


def _reply(
    db: Session, prediction: Prediction, wait: float, offset: int, limit: int, status: int
) -> Response:
    wait_until_ended(db, prediction, wait)
    view, rows = prediction_view(db, prediction, offset, limit)

    def pieces() -> Iterator[bytes]:
        yield view.model_dump_json(exclude={"rows"}).encode()[:-1] + b',"rows":['
        for number, block in enumerate(iter(lambda: list(islice(rows, USUAL_LIMIT)), [])):
            yield (b"," if number else b"") + to_json(block)[1:-1]
        yield b"]}"

    return StreamingResponse(pieces(), status, media_type="application/json")


@router.get("/predictions/{id}/reasons", **sends("json"))
def get_reasons(prediction: ViewablePrediction, db: Db, row: RowNumber = 1, wait: Wait = 0) -> Response:
    """Each column's `push` on one row's answer. With `usual` they add up to the `answer`."""
    wait_until_ended(db, prediction, wait)
    if objection := service.no_reasons(prediction.model.run):
        raise Conflict(objection)
    write = "intan_app.work.models.jobs:write_reasons"
    return BuiltFile(prediction, None, ".json", write, prediction.id, row)


@router.get("/predictions/{id}/export", **sends("xlsx", "csv"))
def export_prediction(
    prediction: ViewablePrediction, format: ExportFormat = "xlsx", decimal: DecimalMark = "."
) -> Response:
    """Download all of a prediction's rows as a table."""
    name = f"predictions {prediction.id}"
    return BuiltFile(prediction, name, f".{format}", write_prediction, prediction.id, format, decimal)


def write_prediction(db: Session, path: Path, id: int, format: ExportFormat, decimal: DecimalMark) -> None:
    table = service.prediction_table(db, db.get_one(Prediction, id))
    columns = table.flat()
    rows = zip(*(column.tolist() for column in columns.values()), strict=True)
    write_sheet(path, (list(columns), rows, len(table)), format, decimal)
