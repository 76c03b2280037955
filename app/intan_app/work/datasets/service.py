import hashlib
from collections.abc import Iterator, Mapping
from pathlib import Path

from sqlalchemy import ColumnElement, exists, func, select
from sqlalchemy.orm import Session, aliased

from intan.messages import Refusal, phrase
from intan.tables.options import ReadingOptions
from intan.tables.schema import TableProfile
from intan.tables.table import Table
from intan_app.core.blobs import cache
from intan_app.core.blobs.models import Blob
from intan_app.core.errors import Conflict
from intan_app.core.jobs import service as jobs
from intan_app.core.jobs.models import Job
from intan_app.core.store.base import added
from intan_app.work.datasets.models import Dataset

READ = jobs.JobKind("dataset.read", "intan_app.work.datasets.jobs:read", quick=True)

NOT_READ_YET = phrase("not_read_yet", "The table {name:q} is still being read. Try again when it is done.")
NOT_READABLE = phrase("not_readable", "The table {name:q} could not be read. {cause}")


def create(
    db: Session,
    project_id: int,
    author_id: int | None,
    source: Blob,
    name: str,
    options: ReadingOptions,
    labels: tuple[Blob, str] | None = None,
) -> Dataset:
    job = jobs.enqueue(db, READ, project_id, author_id)
    dataset = Dataset(
        project_id=project_id, author_id=author_id, name=name, source=source, options=options, job=job
    )
    dataset.labels, dataset.labels_name = labels or (None, None)
    return added(db, dataset)


def revise(
    db: Session, earlier: Dataset, author_id: int, options: ReadingOptions, labels: tuple[Blob, str] | None
) -> Dataset:
    """A new version of the table, read again from the same bytes. Failed readings use up no number."""
    latest = db.scalar(
        select(func.max(Dataset.version)).where(Dataset.lineage == earlier.lineage, is_usable())
    )
    dataset = create(db, earlier.project_id, author_id, earlier.source, earlier.name, options, labels)
    dataset.lineage, dataset.version = earlier.lineage, (latest or 0) + 1
    return dataset


def is_usable(dataset: type[Dataset] = Dataset) -> ColumnElement[bool]:
    return dataset.job.has(Job.status.not_in(("failed", "cancelled")))


def is_latest() -> ColumnElement[bool]:
    later = aliased(Dataset)
    newer = exists().where(
        later.lineage == Dataset.lineage,
        later.project_id == Dataset.project_id,
        later.id > Dataset.id,
        later.trashed_at.is_(None),
        is_usable(later),
    )
    return is_usable() & ~newer


def drop_leftovers(db: Session, of_jobs: ColumnElement[bool]) -> None:
    """The files that could not be read, which were kept for trying other options on."""
    failed = select(Dataset).where(~is_usable(), Dataset.job.has(of_jobs), Dataset.unreferenced())
    for dataset in db.scalars(failed).all():
        db.delete(dataset)
        db.delete(dataset.job)


def profile_of(dataset: Dataset) -> TableProfile:
    """The profile of a table that has been read, or a refusal that says why there is none."""
    if dataset.job.error:
        raise Refusal(NOT_READABLE(name=dataset.name, cause=dataset.job.error), "dataset_ids")
    if dataset.profile is None:
        raise Conflict(NOT_READ_YET(name=dataset.name), "dataset_ids")
    return dataset.profile


def open_table(db: Session, dataset: Dataset) -> Table:
    """The stored table. Its files are fetched through ``db`` as they are first needed."""
    profile_of(dataset)
    return Table.load(StoredFiles(db, dataset))


def table_hash(dataset: Dataset) -> str:
    parts = sorted(f"{file.name} {file.blob.sha256}" for file in dataset.files)
    return hashlib.sha256("\n".join(parts).encode()).hexdigest()


class StoredFiles(Mapping[str, Path]):
    def __init__(self, db: Session, dataset: Dataset) -> None:
        self._db = db
        self._blobs = {file.name: file.blob for file in dataset.files}

    def __getitem__(self, name: str) -> Path:
        return cache.path(self._db, self._blobs[name])

    def __iter__(self) -> Iterator[str]:
        return iter(self._blobs)

    def __len__(self) -> int:
        return len(self._blobs)
