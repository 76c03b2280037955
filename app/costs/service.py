from datetime import timedelta

from sqlalchemy import delete
from sqlalchemy.orm import Session

from app.blobs.models import Blob
from app.costs.models import CostList
from app.jobs import service as jobs
from app.store.base import now

READ = jobs.JobKind("costs.read", "app.costs.work:read", quick=True)
KEPT_FOR = timedelta(days=1)


def create(db: Session, project_id: int, author_id: int, source: Blob, name: str) -> CostList:
    job = jobs.enqueue(db, READ, project_id, author_id)
    cost_list = CostList(project_id=project_id, author_id=author_id, name=name, source=source, job=job)
    db.add(cost_list)
    db.flush()
    return cost_list


def tidy(db: Session) -> None:
    db.execute(delete(CostList).where(CostList.created_at < now() - KEPT_FOR))
