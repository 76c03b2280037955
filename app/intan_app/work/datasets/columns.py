"""A stored table's columns, searched and paged without holding them all."""

from collections.abc import Iterator
from typing import Annotated

from fastapi import Depends, Query
from sqlalchemy.orm import Session

from intan.tables.schema import Column
from intan.tables.summary import BINS
from intan.tables.table import stored_columns
from intan_app.core.web.dependencies import LARGEST_ID
from intan_app.core.web.schemas import Listing
from intan_app.work.datasets import service
from intan_app.work.datasets.models import Dataset


class ColumnListing(Listing[Column]):
    """A categorical column lists only the levels that its histogram counts."""

    total: int


class ColumnSearch:
    def __init__(
        self,
        q: Annotated[str, Query(max_length=200, description="A part of the name.")] = "",
        limit: Annotated[int, Query(ge=1, le=1000)] = 50,
        cursor: Annotated[int, Query(ge=0, le=LARGEST_ID)] = 0,
    ) -> None:
        self.q, self.limit, self.cursor = q, limit, cursor


Searching = Annotated[ColumnSearch, Depends()]


def matching(db: Session, dataset: Dataset, text: str = "") -> Iterator[Column]:
    service.profile_of(dataset)
    wanted = text.strip().casefold()
    columns = stored_columns(service.StoredFiles(db, dataset)["columns.jsonl"])
    return (column for column in columns if wanted in column.name.casefold())


def listing(db: Session, dataset: Dataset, search: ColumnSearch) -> ColumnListing:
    items, total, end = [], 0, search.cursor + search.limit
    for total, column in enumerate(matching(db, dataset, search.q), start=1):
        if search.cursor < total <= end:
            column.levels = column.levels[:BINS]
            items.append(column)
        if total == end and not search.q:
            total = service.profile_of(dataset).width
            break
    return ColumnListing(items=items, total=total, next=str(end) if end < total else None)
