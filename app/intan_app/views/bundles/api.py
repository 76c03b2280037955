from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, File, UploadFile
from fastapi.responses import Response
from sqlalchemy.orm import Session

from intan.messages import phrase
from intan_app.core.blobs.service import store_upload
from intan_app.core.downloads.service import BuiltFile
from intan_app.core.errors import Conflict
from intan_app.core.web.dependencies import Db, Wait, wait_until_ended
from intan_app.core.web.downloads import sends
from intan_app.core.web.schemas import JobView
from intan_app.team.accounts.identity import CurrentUser
from intan_app.team.projects.access import EditableProject, member_access
from intan_app.views.bundles import service
from intan_app.views.bundles.format import pack
from intan_app.views.bundles.service import Import
from intan_app.work.experiments.api import ViewableExperiment
from intan_app.work.experiments.models import Experiment

router = APIRouter(tags=["Bundles"])

ViewableImport = Annotated[Import, member_access(Import, "viewer")]
BundleFile = Annotated[UploadFile, File(examples=["experiment.intan.zip"])]

NOT_FINISHED = phrase("bundle_not_finished", "Only an experiment that is done can be exported as a bundle.")


class ImportView(JobView):
    experiment_id: int | None


@router.get("/experiments/{id}/bundle", **sends("zip"))
def export_bundle(experiment: ViewableExperiment) -> Response:
    """Download an experiment with its uploaded files and its results, for another server."""
    if experiment.status != "done":
        raise Conflict(NOT_FINISHED())
    return BuiltFile(experiment, experiment.name, ".intan.zip", write_bundle, experiment.id)


def write_bundle(db: Session, path: Path, id: int) -> None:
    pack(db, db.get_one(Experiment, id), path)


@router.post("/projects/{id}/imports", status_code=201)
def import_bundle(
    project: EditableProject, file: BundleFile, user: CurrentUser, db: Db, wait: Wait = 0
) -> ImportView:
    """Upload a bundle, to become an experiment of this project."""
    bundle, _name = store_upload(db, file)
    return get_import(service.start_import(db, project.id, user.id, bundle), db, wait)


@router.get("/imports/{id}")
def get_import(taken: ViewableImport, db: Db, wait: Wait = 0) -> ImportView:
    """Get an import's status, and the id of the experiment that it made."""
    wait_until_ended(db, taken, wait)
    return ImportView.of(taken)
