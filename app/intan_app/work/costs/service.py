from sqlalchemy import ColumnElement, ForeignKey, delete
from sqlalchemy.orm import Mapped, Session, mapped_column, relationship

from intan_app.core.blobs.models import Blob
from intan_app.core.jobs import service as jobs
from intan_app.core.jobs.models import Worked
from intan_app.core.store.base import Json, added
from intan_app.team.projects.models import InProject


class CostList(Worked, InProject):
    """An uploaded file of costs, kept only until it is read: whatever uses the costs stores its own copy."""

    __tablename__ = "cost_lists"

    source_id: Mapped[int] = mapped_column(ForeignKey("blobs.id"), index=True)
    costs: Mapped[list[dict[str, str | float]] | None] = mapped_column(Json())

    source: Mapped[Blob] = relationship()


READ = jobs.JobKind("costs.read", "intan_app.work.costs.jobs:read", quick=True)


def create(db: Session, project_id: int, author_id: int, source: Blob, name: str) -> CostList:
    job = jobs.enqueue(db, READ, project_id, author_id)
    return added(db, CostList(project_id=project_id, author_id=author_id, name=name, source=source, job=job))


def drop_leftovers(db: Session, of_jobs: ColumnElement[bool]) -> None:
    db.execute(delete(CostList).where(CostList.job.has(of_jobs)))
