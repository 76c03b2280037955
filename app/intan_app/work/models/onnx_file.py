"""Apart from ``jobs``, so that a prediction does not wait for the ONNX library to load."""

import skops.io
from sqlalchemy.orm import Session

from intan.onnx_export.export import exported
from intan_app.core.store.connection import store
from intan_app.work.experiments import stored
from intan_app.work.models.jobs import current_file
from intan_app.work.models.models import Model


def as_onnx(db: Session, model: Model) -> bytes:
    file = current_file(db, model)
    with store().reading() as reader:  # It may have been rebuilt just now.
        types = reader.get_one(Model, model.id).types
    return exported(skops.io.load(file, trusted=types), stored.data_of(db, model.run.comparison).X)
