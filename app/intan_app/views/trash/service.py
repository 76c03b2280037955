"""Put items in the trash, take them out again, and empty it."""

from collections.abc import Collection

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from intan_app.core.blobs import cache
from intan_app.core.blobs import service as blobs
from intan_app.core.blobs.models import Blob
from intan_app.core.errors import NotFound
from intan_app.core.jobs.models import UNFINISHED, Job
from intan_app.core.jobs.service import lock_project
from intan_app.core.store.base import Base, now
from intan_app.team.accounts.models import User
from intan_app.team.projects import service as projects
from intan_app.team.projects.models import InProject, Project
from intan_app.views.trash import graph
from intan_app.work.datasets.models import Dataset
from intan_app.work.experiments import service as experiments
from intan_app.work.experiments.models import Experiment

IDS_AT_ONCE = 5000


def contents(db: Session, project_id: int) -> list[InProject]:
    """Most recently deleted first."""
    trashed = (
        row
        for kind in graph.kinds()
        for row in db.scalars(select(kind).where(kind.project_id == project_id, kind.trashed_at.is_not(None)))
    )
    return sorted(trashed, key=lambda row: (row.trashed_at, row.created_at), reverse=True)


def throw_away(db: Session, item: InProject) -> None:
    """Whatever needs the item goes with it, marked by the same moment."""
    moment = now()
    for row in _rows(db, graph.with_dependents(db, _versions(db, item))):
        if isinstance(row, Experiment):
            experiments.cancel(db, row)
        row.trashed_at = row.trashed_at or moment


def restore(db: Session, user: User, kind: graph.Kind, id: int) -> None:
    """Bring back the item, what was thrown away because of it, and all that these need."""
    item = db.get(kind, id)
    if item is None:
        raise NotFound
    projects.load(db, user, Project, item.project_id, "editor")
    lock_project(db, item.project_id)
    dependents = _rows(db, graph.with_dependents(db, _versions(db, item)))
    together = [(type(row), row.id) for row in dependents if row.trashed_at == item.trashed_at]
    needed = _rows(db, graph.with_needed(db, together))
    for row in _rows(db, {version for each in needed for version in _versions(db, each)}):
        row.trashed_at = None


def empty(db: Session, project: Project) -> None:
    """Delete for good, and free the bytes. This commits ``db``."""
    trashed = {(type(row), row.id) for row in contents(db, project.id)}
    # Something may have begun to use an item at the moment when it was thrown away.
    alive = graph.with_dependents(db, trashed) - trashed
    doomed = trashed - graph.with_needed(db, alive)
    job_ids, blob_ids = _delete(db, doomed)
    for batch in _batches(job_ids):  # A worker that holds one of them finds its claim gone.
        db.execute(delete(Job).where(Job.id.in_(batch), Job.unreferenced()))
    db.execute(
        delete(Job).where(Job.project_id == project.id, Job.status.not_in(UNFINISHED), Job.unreferenced())
    )
    db.commit()
    for batch in _batches(blob_ids):
        blobs.sweep(db, Blob.id.in_(batch))
    cache.trim(db)


def _versions(db: Session, item: InProject) -> list[graph.Item]:
    """To a person, all the readings of one upload are one table."""
    if isinstance(item, Dataset):
        return [(Dataset, id) for id in db.scalars(select(Dataset.id).filter_by(lineage=item.lineage))]
    return [(type(item), item.id)]


def _delete(db: Session, items: Collection[graph.Item]) -> tuple[set[int], set[int]]:
    """Gives the jobs and the blobs that the deleted rows referred to."""
    order = Base.metadata.sorted_tables
    parts = [(kind, part) for kind in graph.kinds() for part in graph.parts(kind)]
    referred: dict[str, set[int]] = {Job.__tablename__: set(), Blob.__tablename__: set()}
    deletions = []
    for kind, part in sorted(parts, key=lambda pair: -order.index(pair[1].table)):
        rows = graph.reached(kind, graph.ids_of(kind, items), part.path)
        deletions.append(delete(part.table).where(rows))
        for key in part.table.foreign_keys:
            if key.column.table.name in referred:
                referred[key.column.table.name].update(
                    filter(None, db.scalars(select(key.parent).where(rows)))
                )
    for deletion in deletions:
        db.execute(deletion)
    return referred[Job.__tablename__], referred[Blob.__tablename__]


def _rows(db: Session, items: Collection[graph.Item]) -> list[InProject]:
    return [
        row
        for kind in graph.kinds()
        for row in db.scalars(select(kind).where(kind.id.in_(graph.ids_of(kind, items))))
    ]


def _batches(ids: Collection[int]) -> list[list[int]]:
    listed = sorted(ids)
    return [listed[start : start + IDS_AT_ONCE] for start in range(0, len(listed), IDS_AT_ONCE)]
