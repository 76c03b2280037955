from dataclasses import replace

import numpy as np
from sqlalchemy import select
from sqlalchemy.orm import Session

from intan.evaluation.plan import Decision
from intan.evaluation.prediction_table import PredictionTable
from intan.messages import Message, Refusal, phrase
from intan.tasks import TASKS
from intan_app.core.blobs import service as blobs
from intan_app.core.blobs.models import Blob
from intan_app.core.errors import Conflict
from intan_app.core.jobs import service as jobs
from intan_app.core.jobs.models import UNFINISHED
from intan_app.work.datasets.service import profile_of
from intan_app.work.experiments.models import Run
from intan_app.work.models.models import Model, Prediction

FIT = jobs.JobKind("model.fit", "intan_app.work.models.jobs:fit")
PREDICT = jobs.JobKind("model.predict", "intan_app.work.models.jobs:predict", quick=True)

RUN_NOT_DONE = phrase("run_not_done", "Only a run that has finished can be used as a model.")
MODEL_CHANGED = phrase(
    "model_changed",
    "After a software upgrade this model was rebuilt, and it now answers differently for some of its own "
    "training rows. It is therefore version {version}.",
)
MODEL_NOT_READY = phrase("model_not_ready", "The model is still being fitted. Try again when it is done.")
PREDICTION_NOT_READY = phrase("prediction_not_ready", "The prediction has no result to download.")


def objection(run: Run) -> Message | None:
    """Why the run cannot become a model, if it cannot."""
    return TASKS[run.experiment.task].no_model(run.candidate) if run.status == "done" else RUN_NOT_DONE()


def no_reasons(run: Run) -> Message | None:
    return TASKS[run.experiment.task].no_reasons(run.candidate)


def models_of(db: Session, run: Run) -> list[Model]:
    return list(db.scalars(select(Model).filter_by(run_id=run.id).order_by(Model.id)))


def model_of(db: Session, run: Run, user_id: int, decision: Decision = None) -> Model:
    """The run's model with that decision rule, queued for fitting if it is new or its fitting failed."""
    if cause := objection(run):
        raise Refusal(cause)
    plan = run.experiment.plan
    TASKS[plan.task].check_decision(
        replace(plan, decision=decision), profile_of(run.comparison.dataset).shape
    )
    decision = None if decision == plan.decision else decision
    same = (each for each in models_of(db, run) if each.decision == decision)
    model = next(same, None) or Model(run=run, decision=decision)
    if model.id is None or model.status in ("failed", "cancelled"):
        model.job = jobs.enqueue(db, FIT, run.project_id, user_id)
        db.add(model)
    return model


def require_ready(model: Model) -> Blob:
    if model.fitted is None:
        raise Conflict(MODEL_NOT_READY() if model.status in UNFINISHED else model.job.error or RUN_NOT_DONE())
    return model.fitted


def predict(db: Session, model: Model, source: Blob, filename: str | None, user_id: int) -> Prediction:
    job = jobs.enqueue(db, PREDICT, model.project_id, user_id)
    prediction = Prediction(model=model, source=source, filename=filename, job=job)
    db.add(prediction)
    return prediction


def prediction_table(db: Session, prediction: Prediction) -> PredictionTable:
    if prediction.answers is None:
        raise Conflict(PREDICTION_NOT_READY())
    found = PredictionTable.from_arrays(blobs.arrays(db, prediction.answers))
    # A model that was rebuilt with other answers may number its clusters otherwise than its run.
    if (names := prediction.model.run.cluster_names) and prediction.model_version == 1:
        named = [names.get(number) for number in found.columns["cluster"].tolist()]
        found.columns["cluster_name"] = np.array(named, dtype=object)
    return found
