"""View models that every feature uses."""

from collections.abc import Callable
from datetime import datetime
from typing import Annotated, Any, Generic, Self, TypeVar

from fastapi import Depends, Query
from pydantic import BaseModel, Field
from sqlalchemy import Select
from sqlalchemy.orm import Session

from intan.i18n import MessageView
from intan.messages import phrase
from intan.plain import Input
from intan_app.core.errors import Conflict
from intan_app.core.jobs.models import Status
from intan_app.core.store.base import Record
from intan_app.core.web.dependencies import LARGEST_ID, Prose

Item = TypeVar("Item")

CHANGED_MEANWHILE = phrase(
    "changed_meanwhile", "Someone has changed this meanwhile, to: “{text}”. Save again to replace that."
)


class Body(Input):
    """A request's body. Its ``example`` is shown in the API reference."""

    def __init_subclass__(cls, example: dict[str, Any] | None = None) -> None:
        super().__init_subclass__()
        cls.model_config["json_schema_extra"] = {"examples": [example]} if example else None


class TextChanges(Body):
    """New values for a row's texts. Those left out stay as they are."""

    was: Annotated[
        dict[str, Prose],
        Field(
            max_length=10, description="Fields as you saw them. If one has changed since, you get status 409."
        ),
    ] = {}

    def apply(self, row: object) -> None:
        for name, text in self.model_dump(exclude={"was"}, exclude_none=True).items():
            present = getattr(row, name) or ""
            # A browser changes line ends.
            if present.split() not in (self.was.get(name, present).split(), text.split()):
                raise Conflict(CHANGED_MEANWHILE(text=present), name)
            setattr(row, name, text)


class RowView(BaseModel):
    @classmethod
    def of(cls, row: Any, /, **given: Any) -> Self:
        """Fields that are not given are the row's attributes, its author's name and its job's error."""
        if "author" in cls.model_fields:
            given["author"] = row.author and row.author.name
        if "error" in cls.model_fields:
            given["error"] = MessageView.maybe(row.job.error)
        needed = (name for name, field in cls.model_fields.items() if field.is_required())
        return cls(**given, **{name: getattr(row, name) for name in needed if name not in given})


class ItemView(RowView):
    """Something that a member made in a project."""

    id: int
    project_id: int
    name: str
    author: str | None
    created_at: datetime


class JobView(RowView):
    """A row that a job fills in."""

    id: int
    status: Status
    error: MessageView | None


class Listing(BaseModel, Generic[Item]):
    items: list[Item]
    next: str | None = None


class Pager:
    """``?limit=&cursor=`` over rows, newest first."""

    def __init__(
        self,
        limit: Annotated[int, Query(ge=1, le=1000)] = 50,
        cursor: Annotated[int | None, Query(ge=0, le=LARGEST_ID)] = None,
    ) -> None:
        self.limit, self.cursor = limit, cursor

    def list(self, db: Session, query: Select[Any], view: Callable[[Any], Item]) -> Listing[Item]:
        model: type[Record] = query.column_descriptions[0]["entity"]
        if self.cursor is not None:
            query = query.where(model.id < self.cursor)
        rows = db.scalars(query.order_by(model.id.desc()).limit(self.limit + 1)).all()
        more = len(rows) > self.limit
        return Listing(
            items=[view(row) for row in rows[: self.limit]], next=str(rows[-2].id) if more else None
        )


Paging = Annotated[Pager, Depends()]
