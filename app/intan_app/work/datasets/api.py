from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Form, UploadFile
from fastapi.responses import FileResponse, Response
from pydantic import ValidationError
from sqlalchemy.orm import Session

from intan.results.exports import write_sheet
from intan.results.panels import Chart
from intan.tables.export import ExportFormat, table_rows
from intan.tables.options import DecimalMark, ReadingOptions
from intan.tables.schema import Preview, TableView, describe
from intan.tables.table import stored_columns
from intan_app.core.blobs.service import store_upload
from intan_app.core.downloads.service import BuiltFile
from intan_app.core.web.dependencies import Db, Wait, wait_until_ended
from intan_app.core.web.downloads import sends, stored_file
from intan_app.core.web.problems import refusal_of
from intan_app.core.web.schemas import ItemView, JobView, Listing, Paging
from intan_app.team.accounts.identity import CurrentUser
from intan_app.team.projects.access import EditableProject, ViewableProject, member_access
from intan_app.team.projects.receipts import Once
from intan_app.team.projects.service import visible
from intan_app.work.datasets import columns, service
from intan_app.work.datasets.changes import BY_CLASS, VersionRequest, changed
from intan_app.work.datasets.models import Dataset

router = APIRouter(tags=["Datasets"])

ViewableDataset = Annotated[Dataset, member_access(Dataset, "viewer")]
EditableDataset = Annotated[Dataset, member_access(Dataset, "editor")]


class DatasetBrief(JobView, ItemView):
    version: int
    labels_name: str | None


class ReadDataset(TableView, DatasetBrief):
    """A dataset that is done, with its table."""


DatasetView = ReadDataset | DatasetBrief


def dataset_view(db: Session, dataset: Dataset) -> DatasetView:
    brief = DatasetBrief.of(dataset)
    if brief.status != "done":
        return brief
    columns = stored_columns(service.StoredFiles(db, dataset)["columns.jsonl"])
    return ReadDataset(**dict(brief), **dict(describe(service.profile_of(dataset), columns)))


@router.post("/projects/{id}/datasets", status_code=201)
def upload_dataset(
    project: EditableProject,
    file: UploadFile,
    user: CurrentUser,
    db: Db,
    once: Once,
    options: Annotated[str, Form(description="Reading options, as a JSON object.")] = "{}",
    labels: UploadFile | None = None,
    wait: Wait = 0,
) -> DatasetView:
    """Upload a table, in any supported format. `labels` is a second file with each id's class."""
    try:
        reading = ReadingOptions.model_validate_json(options)
    except ValidationError as error:
        raise refusal_of(error, within="options") from error

    def create() -> Dataset:
        second = store_upload(db, labels) if labels else None
        source, name = store_upload(db, file)
        return service.create(db, project.id, user.id, source, name, reading, second)

    return get_dataset(once(Dataset, create), db, wait)


@router.get("/projects/{id}/datasets")
def list_datasets(
    project: ViewableProject, user: CurrentUser, paging: Paging, db: Db
) -> Listing[DatasetBrief]:
    """List the latest version of each of a project's tables. Unreadable files are left out."""
    return paging.list(db, visible(Dataset, user, project.id).where(service.is_latest()), DatasetBrief.of)


@router.get("/datasets/{id}")
def get_dataset(dataset: ViewableDataset, db: Db, wait: Wait = 0) -> DatasetView:
    """Get a table's status, and once it is read its columns, classes and notices."""
    wait_until_ended(db, dataset, wait)
    return dataset_view(db, dataset)


@router.get("/datasets/{id}/preview")
def get_preview(dataset: ViewableDataset) -> Preview:
    """Get a table's first rows, as they were read."""
    return service.profile_of(dataset).preview


@router.get("/datasets/{id}/map")
def get_map(dataset: ViewableDataset) -> Chart | None:
    """Get the rows on a plane, as a Plotly figure. It is null for a table without features."""
    profile = service.profile_of(dataset)
    return dataset.map.chart(profile) if dataset.map else None


@router.get("/datasets/{id}/columns")
def list_columns(dataset: ViewableDataset, search: columns.Searching, db: Db) -> columns.ColumnListing:
    """Search a table's columns, with their types, roles and histograms."""
    return columns.listing(db, dataset, search)


@router.get("/datasets/{id}/versions")
def list_versions(
    dataset: ViewableDataset, user: CurrentUser, paging: Paging, db: Db
) -> Listing[DatasetBrief]:
    """List a table's versions, newest first."""
    versions = visible(Dataset, user, dataset.project_id).where(Dataset.lineage == dataset.lineage)
    return paging.list(db, versions.where(service.is_usable()), DatasetBrief.of)


@router.post("/datasets/{id}/versions", status_code=201)
def add_version(
    dataset: EditableDataset, request: VersionRequest, user: CurrentUser, db: Db, wait: Wait = 0
) -> DatasetView:
    """Read the same file in another way. This version, and the experiments on it, stay as they are."""
    options = changed(
        dataset.options, request, lambda text: (c.name for c in columns.matching(db, dataset, text))
    )
    labels = None if request.remove_labels else dataset.labels_file
    if dataset.status == "done" and options == dataset.options and labels == dataset.labels_file:
        return get_dataset(dataset, db)
    return get_dataset(service.revise(db, dataset, user.id, options, labels), db, wait)


@router.post("/datasets/{id}/labels", status_code=201)
def add_labels(
    dataset: EditableDataset, file: UploadFile, user: CurrentUser, db: Db, wait: Wait = 0
) -> DatasetView:
    """Make a new version whose classes come from this file, joined by id."""
    labels = store_upload(db, file)
    options = dataset.options.model_copy(update=dict.fromkeys(("target", "labels_key", *BY_CLASS)))
    return get_dataset(service.revise(db, dataset, user.id, options, labels), db, wait)


@router.get("/datasets/{id}/export", **sends("xlsx", "csv"))
def export_dataset(
    dataset: ViewableDataset, format: ExportFormat = "xlsx", decimal: DecimalMark = "."
) -> Response:
    """Download the table as it was read. A CSV with decimal commas is separated by semicolons."""
    return BuiltFile(dataset, dataset.stem, f".{format}", write_table, dataset.id, format, decimal)


def write_table(db: Session, path: Path, id: int, format: ExportFormat, decimal: DecimalMark) -> None:
    table = service.open_table(db, db.get_one(Dataset, id))
    write_sheet(path, (*table_rows(table), table.profile.rows), format, decimal)


@router.get("/datasets/{id}/original", **sends("any"))
def download_original(dataset: ViewableDataset, db: Db) -> FileResponse:
    """Download the file as it was uploaded."""
    return stored_file(db, dataset.source, dataset.name)
