from pathlib import PurePath
from typing import IO

from sqlalchemy import Select, func, select
from sqlalchemy.orm import Session

from intan.messages import Refusal, phrase
from intan.own_algorithms.description import UploadKind
from intan_app.core.blobs.sent import store_upload
from intan_app.core.errors import Conflict
from intan_app.core.jobs import service as jobs
from intan_app.work.experiments.models import Experiment
from intan_app.work.own_algorithms import access
from intan_app.work.own_algorithms.models import Upload

CHECK = jobs.JobKind("upload.check", "intan_worker.sandbox.check:check", quick=True)
TAKE_RESULTS = jobs.JobKind("upload.results", "intan_app.work.own_algorithms.jobs:take_results", quick=True)

KINDS: dict[str, UploadKind] = {".py": "python", ".zip": "program"}
MOST_BYTES = {"python": 2**20, "program": 100 * 2**20}

WRONG_FILE = phrase(
    "upload_wrong_file", "Upload a Python file (.py) or a zipped program (.zip), not {name:q}."
)
TOO_LARGE = phrase("upload_code_too_large", "{name:q} is larger than the limit of {limit} MB.")
RESULTS_WRONG_TASK = phrase(
    "results_wrong_task", "Results can be uploaded only to a classification or a clustering."
)
RESULTS_TOO_EARLY = phrase(
    "results_too_early", "The experiment has no splits yet. Wait until it has started."
)


def add_code(
    db: Session,
    project_id: int,
    author_id: int | None,
    file: IO[bytes],
    filename: str | None,
    name: str | None = None,
) -> Upload:
    """The next version of the algorithm of that name, queued for its check."""
    access.require_runnable(db, author_id)
    if (kind := KINDS.get(PurePath(filename or "").suffix.lower())) is None:
        raise Refusal(WRONG_FILE(name=filename or ""), "file")
    if file.seek(0, 2) > MOST_BYTES[kind]:
        raise Refusal(TOO_LARGE(name=filename, limit=MOST_BYTES[kind] // 2**20), "file")
    upload = Upload(project_id=project_id, author_id=author_id, kind=kind)
    return _add(db, upload, CHECK, file, filename, name)


def add_results(
    db: Session,
    experiment: Experiment,
    author_id: int,
    file: IO[bytes],
    filename: str | None,
    name: str | None,
) -> Upload:
    """Queued to be matched to the experiment's splits, and then to join it."""
    if experiment.task not in ("classification", "clustering"):
        raise Refusal(RESULTS_WRONG_TASK())
    if not all(comparison.splits_id for comparison in experiment.comparisons):
        raise Conflict(RESULTS_TOO_EARLY())
    upload = Upload(
        project_id=experiment.project_id,
        author_id=author_id,
        kind="results",
        experiment_id=experiment.id,
        dataset_ids=[comparison.dataset_id for comparison in experiment.comparisons],
    )
    return _add(db, upload, TAKE_RESULTS, file, filename, name)


def versions_of(upload: Upload) -> Select[Upload]:
    return select(Upload).filter_by(project_id=upload.project_id, name=upload.name)


def _add(
    db: Session, upload: Upload, check: jobs.JobKind, file: IO[bytes], filename: str | None, name: str | None
) -> Upload:
    upload.source, upload.filename = store_upload(db, file, filename)
    upload.name = name or PurePath(upload.filename).stem
    jobs.lock_project(db, upload.project_id)  # So that two uploads cannot take one number.
    upload.version = (db.scalar(versions_of(upload).with_only_columns(func.max(Upload.version))) or 0) + 1
    upload.job = jobs.enqueue(db, check, upload.project_id, upload.author_id)
    db.add(upload)
    db.flush()
    return upload
