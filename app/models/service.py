from collections.abc import Iterator
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from algorithms.messages import Message, Refusal
from algorithms.uploaded.phrases import NOT_REFITTED
from app.blobs import service as blobs
from app.blobs.models import Blob
from app.errors import Conflict
from app.experiments.models import Run
from app.jobs import service as jobs
from app.jobs.models import UNFINISHED
from app.models import phrases
from app.models.models import Model, Prediction

FIT = jobs.JobKind("model.fit", "app.models.work:fit")
PREDICT = jobs.JobKind("model.predict", "app.models.work:predict", quick=True)


def objection(run: Run) -> Message | None:
    """Why the run cannot become a model, if it cannot."""
    entry = run.candidate.entry
    if run.status != "done":
        return phrases.RUN_NOT_DONE()
    if run.candidate.external:
        return NOT_REFITTED(method=entry.title)
    if entry.task != "classification" and "new_objects" not in entry.capabilities:
        return phrases.CANNOT_PREDICT(method=entry.title)
    return None


def model_of(db: Session, run: Run, user_id: int) -> Model:
    """The run's one model, queued for fitting if it is new or its fitting failed."""
    if cause := objection(run):
        raise Refusal(cause)
    model = db.scalar(select(Model).filter_by(run_id=run.id)) or Model(run=run)
    if model.id is None or model.status in ("failed", "cancelled"):
        model.job = jobs.enqueue(db, FIT, run.project_id, user_id)
        db.add(model)
    return model


def require_ready(model: Model) -> Blob:
    if model.fitted is None:
        raise Conflict(
            phrases.MODEL_NOT_READY()
            if model.status in UNFINISHED
            else model.job.error or phrases.RUN_NOT_DONE()
        )
    return model.fitted


def predict(db: Session, model: Model, source: Blob, filename: str | None, user_id: int) -> Prediction:
    job = jobs.enqueue(db, PREDICT, model.project_id, user_id)
    prediction = Prediction(model=model, source=source, filename=filename, job=job)
    db.add(prediction)
    return prediction


def answers(
    db: Session, prediction: Prediction, rows: slice = slice(None)
) -> tuple[int, list[str], Iterator[Any]]:
    """How many rows were answered, the names of what is known about each, and the wanted rows."""
    if prediction.answers is None:
        raise Conflict(phrases.PREDICTION_NOT_READY())
    columns = blobs.arrays(db, prediction.answers)
    return (
        len(columns["id"]),
        list(columns),
        zip(*(column[rows].tolist() for column in columns.values()), strict=True),
    )
