from functools import partial
from pathlib import PurePath
from typing import Annotated, Literal

from fastapi import APIRouter, Form, UploadFile
from fastapi.responses import FileResponse, Response

from intan.resources import resource
from intan_app.core.blobs import cache
from intan_app.core.web.dependencies import Db, Name, Wait, wait_until_ended
from intan_app.core.web.downloads import download
from intan_app.core.web.schemas import Listing, Paging
from intan_app.team.accounts.identity import CurrentUser
from intan_app.team.projects.access import EditableProject, ViewableProject, member_access
from intan_app.team.projects.service import visible
from intan_app.work.experiments.api import EditableExperiment
from intan_app.work.own_algorithms import archives, service
from intan_app.work.own_algorithms.models import Upload
from intan_app.work.own_algorithms.schemas import UploadView

router = APIRouter(tags=["Own algorithms"])

ViewableUpload = Annotated[Upload, member_access(Upload, "viewer")]
GivenName = Annotated[
    Name | None, Form(description="By default, the file's. A known name makes a new version.")
]
Example = Literal["centroid.py", "clusterer.py", "selector.py", "centroid-python.zip", "centroid-perl.zip"]


@router.post("/projects/{id}/uploads", status_code=201)
def upload_algorithm(
    project: EditableProject,
    file: UploadFile,
    user: CurrentUser,
    db: Db,
    name: GivenName = None,
    wait: Wait = 0,
) -> UploadView:
    """A Python file or a zipped program. It is checked at once on a tiny table."""
    return get_upload(service.add_code(db, project.id, user.id, file.file, file.filename, name), db, wait)


@router.post("/experiments/{id}/results", status_code=201)
def upload_results(
    experiment: EditableExperiment,
    file: UploadFile,
    user: CurrentUser,
    db: Db,
    name: GivenName = None,
    wait: Wait = 0,
) -> UploadView:
    """A table of `id`, `repeat`, `fold`, `class`, or `id`, `cluster`. If it fits, it joins as a method."""
    return get_upload(service.add_results(db, experiment, user.id, file.file, file.filename, name), db, wait)


@router.get("/projects/{id}/uploads")
def list_uploads(project: ViewableProject, user: CurrentUser, paging: Paging, db: Db) -> Listing[UploadView]:
    return paging.list(db, visible(Upload, user, project.id), UploadView.of)


@router.get("/uploads/{id}")
def get_upload(upload: ViewableUpload, db: Db, wait: Wait = 0) -> UploadView:
    wait_until_ended(db, upload, wait)
    return UploadView.of(upload)


@router.get("/uploads/{id}/file", response_class=Response)
def download_upload(upload: ViewableUpload, db: Db) -> FileResponse:
    path = cache.path(db, upload.source)
    return FileResponse(path, filename=upload.filename, media_type="application/octet-stream")


@router.get("/examples/{name}", response_class=Response)
def download_example(name: Example, user: CurrentUser) -> FileResponse:
    """A working algorithm to start from."""
    file = PurePath(name)
    if file.suffix == ".py":
        return FileResponse(resource("examples") / name, filename=name, media_type="text/plain")
    return download(file.stem, file.suffix, partial(archives.pack, resource("examples") / file.stem))
