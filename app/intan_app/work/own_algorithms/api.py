from functools import partial
from pathlib import PurePath
from typing import Annotated, Literal, Self

from fastapi import APIRouter, File, Form, UploadFile
from fastapi.responses import FileResponse
from pydantic import Field

from intan.i18n import say
from intan.own_algorithms.description import SourceKind
from intan.resources import resource
from intan_app.core.web.dependencies import Db, Name, Wait, wait_until_ended
from intan_app.core.web.downloads import download, sends, stored_file
from intan_app.core.web.schemas import ItemView, JobView, Listing, Paging
from intan_app.team.accounts.identity import CurrentUser
from intan_app.team.projects.access import EditableProject, ViewableProject, member_access
from intan_app.team.projects.service import visible
from intan_app.work.methods.api import MethodView
from intan_app.work.own_algorithms import manifest, service
from intan_app.work.own_algorithms.models import OwnAlgorithm

router = APIRouter(tags=["Own algorithms"])

ViewableAlgorithm = Annotated[OwnAlgorithm, member_access(OwnAlgorithm, "viewer")]
GivenName = Annotated[
    Name | None, Form(description="By default, the file's. A known name makes a new version.")
]
Example = Literal["centroid.py", "clusterer.py", "selector.py", "centroid-python.zip", "centroid-perl.zip"]


class OwnAlgorithmView(JobView, ItemView):
    """Its `status` and `error` are those of its check."""

    key: str = Field(description="What to give as a candidate's `algorithm` or `selector`.")
    version: int
    label: str
    kind: SourceKind
    filename: str
    sha256: str | None
    experiment_id: int | None = Field(description="For results, the experiment that they were uploaded to.")
    printed: str = Field(description="The end of what it printed during the check, with any traceback.")
    method: MethodView | None

    @classmethod
    def of(cls, algorithm: OwnAlgorithm, /, **_more: object) -> Self:
        return super().of(
            algorithm,
            label=say(algorithm.title),
            sha256=algorithm.source.sha256,
            method=MethodView.of(algorithm.description.entry) if algorithm.description else None,
        )


@router.post("/projects/{id}/uploads", status_code=201)
def upload_algorithm(
    project: EditableProject,
    file: Annotated[UploadFile, File(examples=["centroid.py"])],
    user: CurrentUser,
    db: Db,
    name: GivenName = None,
    wait: Wait = 0,
) -> OwnAlgorithmView:
    """Upload a Python file or a zipped program. It is checked at once on a tiny table."""
    return get_algorithm(service.add_code(db, project.id, user.id, file, name), db, wait)


@router.get("/projects/{id}/uploads")
def list_algorithms(
    project: ViewableProject, user: CurrentUser, paging: Paging, db: Db
) -> Listing[OwnAlgorithmView]:
    """List every version of a project's own algorithms and uploaded results."""
    return paging.list(db, visible(OwnAlgorithm, user, project.id), OwnAlgorithmView.of)


@router.get("/uploads/{id}")
def get_algorithm(algorithm: ViewableAlgorithm, db: Db, wait: Wait = 0) -> OwnAlgorithmView:
    """Get an own algorithm's key, parameters and the outcome of its check."""
    wait_until_ended(db, algorithm, wait)
    return OwnAlgorithmView.of(algorithm)


@router.get("/uploads/{id}/file", **sends("any"))
def download_algorithm(algorithm: ViewableAlgorithm, db: Db) -> FileResponse:
    """Download an own algorithm's file."""
    return stored_file(db, algorithm.source, algorithm.filename)


@router.get("/examples/{name}", **sends("txt", "zip"))
def download_example(name: Example, user: CurrentUser) -> FileResponse:
    """Download a working algorithm to start from."""
    file = PurePath(name)
    if file.suffix == ".py":
        return FileResponse(resource("examples") / name, filename=name, media_type="text/plain")
    return download(file.stem, file.suffix, partial(manifest.pack, resource("examples") / file.stem))
