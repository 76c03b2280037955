import json
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
from fastapi import APIRouter
from fastapi.responses import FileResponse, Response
from sqlalchemy.orm import Session

from intan.results import transfer
from intan.results.exports import NOTHING_TO_EXPORT
from intan_app.core.blobs.models import Blob
from intan_app.core.downloads.service import BuiltFile
from intan_app.core.errors import Conflict, NotFound
from intan_app.core.web.dependencies import Db, Id
from intan_app.core.web.downloads import sends, stored_file
from intan_app.work.datasets.api import ViewableDataset
from intan_app.work.datasets.models import Dataset
from intan_app.work.datasets.service import StoredFiles, profile_of
from intan_app.work.experiments.api import ViewableExperiment, ViewableRun
from intan_app.work.experiments.snapshots import dataset_of, snapshot_of
from intan_app.work.models import service as models
from intan_app.work.models.api import ViewablePrediction
from intan_app.work.models.models import Prediction

router = APIRouter(tags=["Python client"])


@router.get("/experiments/{id}/snapshot")
def get_experiment_snapshot(experiment: ViewableExperiment, db: Db) -> Response:
    """Get an experiment as the library holds it. Calls of this group may change with a release."""
    return _json(transfer.experiment_as_json(snapshot_of(db, experiment)))


@router.get("/datasets/{id}/snapshot")
def get_dataset_snapshot(dataset: ViewableDataset, db: Db) -> Response:
    """Get a table's profile as the library holds it."""
    return _json(transfer.as_json(dataset_of(db, dataset)))


@router.get("/datasets/{id}/table", **sends("zip"))
def download_stored_table(dataset: ViewableDataset) -> Response:
    """Download a table as it was read: a zip of its stored files."""
    profile_of(dataset)
    return BuiltFile(dataset, dataset.stem, ".table.zip", write_stored_table, dataset.id)


def write_stored_table(db: Session, path: Path, id: int) -> None:
    with ZipFile(path, "w", ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive:
        for name, file in StoredFiles(db, db.get_one(Dataset, id)).items():
            archive.write(file, name)


@router.get("/experiments/{id}/splits", **sends("npz"))
def download_splits(experiment: ViewableExperiment, db: Db, dataset_id: Id | None = None) -> Response:
    """Download the splits of the table `dataset_id`, or of the first, as numpy's npz."""
    for comparison in experiment.comparisons:
        if dataset_id in (None, comparison.dataset_id):
            return _npz(db, comparison.splits, "splits")
    raise NotFound


@router.get("/runs/{id}/arrays", **sends("npz"))
def download_run_arrays(run: ViewableRun, db: Db) -> Response:
    """Download a run's out-of-fold predictions and each fold's scores, as numpy's npz."""
    return _npz(db, run.arrays, "run")


@router.get("/predictions/{id}/arrays", **sends("npz"))
def download_prediction_arrays(prediction: ViewablePrediction) -> Response:
    """Download all of a prediction's rows, as numpy's npz."""
    return BuiltFile(prediction, "predictions", ".npz", write_prediction_arrays, prediction.id)


def write_prediction_arrays(db: Session, path: Path, id: int) -> None:
    table = models.prediction_table(db, db.get_one(Prediction, id))
    with path.open("wb") as file:
        np.savez(file, allow_pickle=False, **table.to_arrays())


def _json(content: Any) -> Response:
    """As Python writes it, since an explanation may hold an infinity."""
    return Response(json.dumps(content), media_type="application/json")


def _npz(db: Session, blob: Blob | None, name: str) -> FileResponse:
    if blob is None:
        raise Conflict(NOTHING_TO_EXPORT())
    return stored_file(db, blob, f"{name}.npz")
