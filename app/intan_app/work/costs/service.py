from sqlalchemy import ColumnElement, delete
from sqlalchemy.orm import Session

from intan_app.core.blobs.models import Blob
from intan_app.core.jobs import service as jobs
from intan_app.core.store.base import added
from intan_app.work.costs.models import CostList

READ = jobs.JobKind("costs.read", "intan_app.work.costs.jobs:read", quick=True)


def create(db: Session, project_id: int, author_id: int, source: Blob, name: str) -> CostList:
    job = jobs.enqueue(db, READ, project_id, author_id)
    return added(db, CostList(project_id=project_id, author_id=author_id, name=name, source=source, job=job))


def drop_leftovers(db: Session, of_jobs: ColumnElement[bool]) -> None:
    db.execute(delete(CostList).where(CostList.job.has(of_jobs)))
