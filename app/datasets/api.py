from typing import Annotated

from fastapi import APIRouter, Form, UploadFile
from pydantic import ValidationError

from app.accounts.identity import CurrentUser
from app.datasets import service
from app.datasets.models import Dataset
from app.datasets.schemas import DatasetBrief, DatasetView, dataset_view
from app.projects.access import EditableProject, ViewableProject, member_access
from app.projects.service import visible
from app.tables.options import ReadingOptions
from app.web.dependencies import Db, Wait, wait_until_ended
from app.web.problems import refusal_of
from app.web.schemas import Listing, Paging

router = APIRouter(tags=["Datasets"])

ViewableDataset = Annotated[Dataset, member_access(Dataset, "viewer")]
EditableDataset = Annotated[Dataset, member_access(Dataset, "editor")]


@router.post("/projects/{id}/datasets", status_code=201)
def upload_dataset(
    project: EditableProject,
    file: UploadFile,
    user: CurrentUser,
    db: Db,
    options: Annotated[str, Form(description="Reading options, as a JSON object.")] = "{}",
    wait: Wait = 0,
) -> DatasetView:
    try:
        reading = ReadingOptions.model_validate_json(options)
    except ValidationError as error:
        raise refusal_of(error, within="options") from error
    source, name = service.store_upload(db, file.file, file.filename)
    return get_dataset(service.create(db, project.id, user.id, source, name, reading), db, wait)


@router.get("/projects/{id}/datasets")
def list_datasets(
    project: ViewableProject, user: CurrentUser, paging: Paging, db: Db
) -> Listing[DatasetBrief]:
    return paging.list(db, visible(Dataset, user, project.id), DatasetBrief.of)


@router.get("/datasets/{id}")
def get_dataset(dataset: ViewableDataset, db: Db, wait: Wait = 0) -> DatasetView:
    wait_until_ended(db, dataset, wait)
    return dataset_view(db, dataset)
