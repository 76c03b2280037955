"""Fit a model, and answer with it."""

import hashlib
import json
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import skops.io
from pydantic_core import to_json
from sqlalchemy.orm import Session

from intan.evaluation.effects.found import Reasons
from intan.evaluation.effects.reasons import reasons
from intan.evaluation.fitted import FittedModel, answer
from intan.evaluation.pipeline import inputs
from intan.evaluation.results import library_versions
from intan.messages import Message
from intan.results.reasons import reasons_chart
from intan.tables.new_rows import NewRows, new_rows_from_records, read_new_rows
from intan.tables.table import Table
from intan.tasks import TASKS
from intan_app.core.blobs import cache
from intan_app.core.blobs import service as blobs
from intan_app.core.jobs.assignment import Assignment
from intan_app.core.settings import settings
from intan_app.core.store.connection import store
from intan_app.core.web.templating import environment
from intan_app.work.datasets.service import open_table
from intan_app.work.experiments import stored
from intan_app.work.models import service
from intan_app.work.models.models import Model, Prediction
from intan_app.work.models.service import MODEL_CHANGED

CHECKED_ROWS = 2000


@dataclass(frozen=True)
class Build:
    fitted: FittedModel
    blob_id: int
    types: list[str]
    answers_hash: str
    rule: list[Message]

    def record(self, model: Model) -> None:
        if model.answers_hash not in (None, self.answers_hash):
            model.version += 1
        model.fitted_id, model.types, model.answers_hash = self.blob_id, self.types, self.answers_hash
        model.built_with, model.rule = _software(model), self.rule


def fit(job: Assignment) -> None:
    with store().reading() as db:
        model_id = Model.of_job(db, job.job_id).id
    build = _build(model_id)
    with job.finishing() as db:
        build.record(Model.of_job(db, job.job_id))


def predict(job: Assignment) -> None:
    with store().reading() as db:
        prediction = Prediction.of_job(db, job.job_id)
        model = prediction.model
        stale, cached = model.built_with != _software(model), cache.path(db, service.require_ready(model))
        training = open_table(db, model.run.comparison.dataset)
        new = _new_rows(db, prediction, training)
    build = _build(model.id) if stale else None
    fitted = build.fitted if build else skops.io.load(cached, trusted=model.types)
    with store().reading() as db:
        found, notices = answer(
            fitted, new, open_table(db, db.get_one(Model, model.id).run.comparison.dataset)
        )
    answers = blobs.save_arrays(found.to_arrays())
    with job.finishing() as db:
        prediction = Prediction.of_job(db, job.job_id)
        if build:
            build.record(prediction.model)
        version = prediction.model_version = prediction.model.version
        changed = [MODEL_CHANGED(version=version)] if version != model.version else []
        prediction.answers_id, prediction.notices = answers.id, [*changed, *notices]


def write_reasons(db: Session, path: Path, id: int, row: int) -> None:
    path.write_bytes(to_json(_reasons(db, id, row)))


def write_reasons_chart(db: Session, path: Path, id: int, row: int) -> None:
    template = environment().from_string('{% from "macros/panels.html" import chart %}{{ chart(panel) }}')
    path.write_text(template.render(panel=reasons_chart(_reasons(db, id, row))), "utf-8")


def _reasons(db: Session, prediction_id: int, row: int) -> Reasons:
    prediction = db.get_one(Prediction, prediction_id)
    fitted, _rule = current(db, model := prediction.model)
    comparison, plan = model.run.comparison, model.run.experiment.plan
    data, splits = stored.data_of(db, comparison), stored.splits_of(db, comparison)
    new = _new_rows(db, prediction, open_table(db, comparison.dataset))
    return reasons(fitted, TASKS[plan.task].resampling(data, plan, splits).data, new, row)


def current(db: Session, model: Model) -> tuple[FittedModel, list[Message]]:
    """The fitted model as today's software has it, and its rule."""
    if model.built_with == _software(model):
        file = cache.path(db, service.require_ready(model))
        return skops.io.load(file, trusted=model.types), model.rule or []
    build = _build(model.id)
    with store().writing() as writer:
        build.record(writer.get_one(Model, model.id))
    return build.fitted, build.rule


def _software(model: Model) -> dict[str, Any]:
    return {**library_versions(), "revision": model.run.candidate.entry.revision}


def _build(model_id: int) -> Build:
    with store().reading() as db:
        model = db.get_one(Model, model_id)
        run = model.run
        plan, result, ran_with = run.experiment.plan, stored.result_of(db, run), run.provenance or {}
        data, splits = stored.data_of(db, run.comparison), stored.splits_of(db, run.comparison)
    task = TASKS[plan.task]
    resampling = task.resampling(data, replace(plan, decision=model.decision or plan.decision), splits)
    fitted = task.engine.fit_model(resampling, result, ran_with.get("revision"))
    checked = fitted.rows[:: -(-len(fitted.rows) // CHECKED_ROWS)]
    labels = fitted.decide(inputs(result.candidate, data, checked)).labels
    labels = labels.astype("f4") if task.numeric else labels  # Rounding differs between machines.
    dumped = skops.io.dumps(fitted)
    blob = blobs.save(dumped)
    answers_hash = hashlib.sha256(json.dumps(labels.tolist()).encode()).hexdigest()
    return Build(
        fitted, blob.id, skops.io.get_untrusted_types(data=dumped), answers_hash, fitted.rule(resampling.plan)
    )


def _new_rows(db: Session, prediction: Prediction, training: Table) -> NewRows:
    source = cache.path(db, prediction.source)
    if prediction.filename is None:
        return new_rows_from_records(json.loads(source.read_bytes()), training, settings().limits)
    return read_new_rows(source, prediction.filename, training, settings().limits)
