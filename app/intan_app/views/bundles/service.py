from sqlalchemy import ColumnElement, delete
from sqlalchemy.orm import Session

from intan_app.core.blobs.models import Blob
from intan_app.core.jobs import service as jobs
from intan_app.core.jobs.models import Job
from intan_app.core.store.base import added
from intan_app.views.bundles.models import Import


def start_import(db: Session, project_id: int, user_id: int, bundle: Blob) -> Import:
    return added(db, Import(bundle=bundle, job=jobs.enqueue(db, IMPORT, project_id, user_id)))


def drop_leftovers(db: Session, of_jobs: ColumnElement[bool]) -> None:
    db.execute(delete(Import).where(Import.job.has((Job.status == "failed") & of_jobs)))


def _ended(db: Session, job: Job) -> None:
    Import.of_job(db, job.id).bundle = None


IMPORT = jobs.JobKind("bundle.import", "intan_app.views.bundles.jobs:take_in", quick=True, ended=_ended)
