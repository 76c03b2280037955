"""A model's files. Apart from ``jobs``, so that a prediction does not wait for the ONNX library to load."""

from pathlib import Path

from sqlalchemy.orm import Session

from intan.portable.files import Portable
from intan.portable.kinds import Kind
from intan.results.context import Context
from intan_app.work.experiments import stored
from intan_app.work.experiments.snapshots import comparison_of, snapshot_of
from intan_app.work.models.jobs import current
from intan_app.work.models.models import Model


def write_model(db: Session, path: Path, id: int, kind: Kind) -> None:
    model = db.get_one(Model, id)
    run, (fitted, rule) = model.run, current(db, model)
    context = Context(snapshot_of(db, run.experiment), comparison_of(db, run.comparison))
    decision = model.decision or run.experiment.plan.decision
    portable = Portable(fitted, stored.data_of(db, run.comparison).X, context, run.id, decision, rule)
    path.write_bytes(portable.content(kind))
