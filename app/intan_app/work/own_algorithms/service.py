from pathlib import PurePath

from sqlalchemy import Select, select
from sqlalchemy.orm import Session

from intan.messages import Refusal, phrase
from intan.own_algorithms.description import KINDS
from intan_app.core.blobs.service import SentFile, store_upload
from intan_app.core.jobs import service as jobs
from intan_app.core.store.base import added
from intan_app.work.own_algorithms import access
from intan_app.work.own_algorithms.models import AlgorithmName, OwnAlgorithm

CHECK = jobs.JobKind("upload.check", None, quick=True)

MOST_BYTES = {"python": 2**20, "program": 100 * 2**20}

WRONG_FILE = phrase(
    "upload_wrong_file", "Upload a Python file (.py) or a zipped program (.zip), not {name:q}."
)
TOO_LARGE = phrase("upload_code_too_large", "{name:q} is larger than the limit of {limit} MB.")


def add_code(db: Session, project_id: int, author_id: int, sent: SentFile, name: str | None) -> OwnAlgorithm:
    """The next version of the algorithm of that name, queued for its check."""
    access.require_runnable(db, author_id)
    if (kind := KINDS.get(PurePath(filename := sent.filename or "").suffix.lower())) is None:
        raise Refusal(WRONG_FILE(name=filename), "file")
    if sent.file.seek(0, 2) > MOST_BYTES[kind]:
        raise Refusal(TOO_LARGE(name=filename, limit=MOST_BYTES[kind] // 2**20), "file")
    algorithm = OwnAlgorithm(project_id=project_id, author_id=author_id, kind=kind)
    return add_version(db, algorithm, CHECK, sent, name)


def versions_of(algorithm: OwnAlgorithm) -> Select[OwnAlgorithm]:
    return select(OwnAlgorithm).filter_by(project_id=algorithm.project_id, name=algorithm.name)


def add_version(
    db: Session, algorithm: OwnAlgorithm, check: jobs.JobKind, sent: SentFile, name: str | None
) -> OwnAlgorithm:
    algorithm.source, algorithm.filename = store_upload(db, sent)
    algorithm.name = name or PurePath(algorithm.filename).stem
    algorithm.version = take_version(db, algorithm.project_id, algorithm.name)
    algorithm.job = jobs.enqueue(db, check, algorithm.project_id, algorithm.author_id)
    return added(db, algorithm)


def take_version(db: Session, project_id: int, name: str) -> int:
    jobs.lock_project(db, project_id)  # So that two versions cannot take one number.
    known = db.get(AlgorithmName, (project_id, name))
    version = known.last_version + 1 if known else 1
    db.merge(AlgorithmName(project_id=project_id, name=name, last_version=version))
    return version
