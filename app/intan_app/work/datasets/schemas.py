from datetime import datetime
from typing import Self

from pydantic import BaseModel
from sqlalchemy.orm import Session

from intan.i18n import MessageView
from intan.tables.schema import TableView, describe
from intan.tables.table import stored_columns
from intan_app.core.jobs.models import Status
from intan_app.work.datasets import service
from intan_app.work.datasets.models import Dataset


class DatasetBrief(BaseModel):
    id: int
    project_id: int
    name: str
    version: int
    labels_name: str | None
    author: str | None
    created_at: datetime
    status: Status
    error: MessageView | None

    @classmethod
    def of(cls, dataset: Dataset) -> Self:
        return cls(
            id=dataset.id,
            project_id=dataset.project_id,
            name=dataset.name,
            version=dataset.version,
            labels_name=dataset.labels_name,
            author=dataset.author_name,
            created_at=dataset.created_at,
            status=dataset.status,
            error=MessageView.maybe(dataset.job.error),
        )


class ReadDataset(TableView, DatasetBrief):
    """A dataset that is done, with its table."""


DatasetView = ReadDataset | DatasetBrief


def dataset_view(db: Session, dataset: Dataset) -> DatasetView:
    brief = DatasetBrief.of(dataset)
    if brief.status != "done":
        return brief
    columns = stored_columns(service.StoredFiles(db, dataset)["columns.jsonl"])
    return ReadDataset(**dict(brief), **dict(describe(service.profile_of(dataset), columns)))
