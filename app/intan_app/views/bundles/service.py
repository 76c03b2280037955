from sqlalchemy import ColumnElement, ForeignKey, delete
from sqlalchemy.orm import Mapped, Session, mapped_column, relationship

from intan_app.core.blobs.models import Blob
from intan_app.core.jobs import service as jobs
from intan_app.core.jobs.models import Job, Worked
from intan_app.core.store.base import Record, added


class Import(Worked, Record):
    """An uploaded bundle on its way to being an experiment."""

    __tablename__ = "imports"

    bundle_id: Mapped[int | None] = mapped_column(ForeignKey("blobs.id"), index=True)  # Until it is read.
    experiment_id: Mapped[int | None] = mapped_column(
        ForeignKey("experiments.id", ondelete="CASCADE"), index=True
    )

    bundle: Mapped[Blob | None] = relationship()

    @property
    def project_id(self) -> int:
        return self.job.project_id


def start_import(db: Session, project_id: int, user_id: int, bundle: Blob) -> Import:
    return added(db, Import(bundle=bundle, job=jobs.enqueue(db, IMPORT, project_id, user_id)))


def drop_leftovers(db: Session, of_jobs: ColumnElement[bool]) -> None:
    db.execute(delete(Import).where(Import.job.has((Job.status == "failed") & of_jobs)))


def _ended(db: Session, job: Job) -> None:
    Import.of_job(db, job.id).bundle = None


IMPORT = jobs.JobKind("bundle.import", "intan_app.views.bundles.jobs:take_in", quick=True, ended=_ended)
