"""What is known about a table without its cells, and the public JSON made from that."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any, Self

from pydantic import BaseModel, Field, model_validator

from intan.arrays import Floats
from intan.catalogue import MetaFeatures
from intan.data import Finding
from intan.i18n import MessageView
from intan.messages import Message
from intan.tables.dates import spell_date
from intan.tables.numbers import spell_number
from intan.tables.options import ColumnRole, ColumnType, ReadingOptions


@dataclass(slots=True)
class Column:
    name: str
    type: ColumnType
    role: ColumnRole = "feature"
    missing: int = 0
    levels: Sequence[str] = ()  # Of a categorical column, whose cells are positions in this list.
    low: float | None = None
    high: float | None = None
    histogram: Sequence[int] = ()  # Equal bins from low to high, or the first levels' counts.
    # What the cell rules settled, by which new rows are read too.
    notation: Annotated[dict[str, Any] | None, Field(exclude=True)] = None


@dataclass(frozen=True, slots=True)
class ColumnView:
    name: str
    type: ColumnType
    role: ColumnRole
    missing: int


class Preview(BaseModel):
    """The first rows of the first and last columns, and of the id, group and target."""

    columns: list[ColumnView]
    rows: list[list[str]]


class TableProfile(BaseModel):
    """Stays small however wide the table is."""

    rows: int
    width: int
    target: str | None
    group: str | None
    classes: dict[str, int]  # Empty without a target, and for a continuous one.
    file_classes: dict[str, int]  # Before any filter, and before classes were renamed or dropped.
    shape: MetaFeatures
    notices: list[Message]  # How the file was read, then the warnings.
    warnings: list[Message]  # The notices that bear on an experiment's answer.
    format: str
    sheets: list[str]
    labels_columns: list[str] = []  # Those of the labels file that may hold the ids.
    options: ReadingOptions  # As given, with the guesses about the file filled in.
    gap_words: list[str] | None  # As the user chose them; None for the usual ones.
    preview: Preview
    findings: list[Finding] | None = None  # The audit's; ``None`` for a table stored before there was one.

    @model_validator(mode="after")
    def _with_continuous_target(self) -> Self:
        """Derived, since format 1 does not store it."""
        numeric = any(each.role == "target" and each.type == "numeric" for each in self.preview.columns)
        self.shape = replace(self.shape, continuous=numeric)
        return self


class TableView(BaseModel):
    rows: int
    target: str | None
    group: str | None
    classes: dict[str, int]
    notices: list[MessageView]
    columns: list[ColumnView]
    format: str
    sheets: list[str]
    options: ReadingOptions


def describe(profile: TableProfile, columns: Iterable[Column]) -> TableView:
    return TableView(
        rows=profile.rows,
        target=profile.target,
        group=profile.group,
        classes=profile.classes,
        notices=MessageView.each(profile.notices),
        columns=[ColumnView(column.name, column.type, column.role, column.missing) for column in columns],
        format=profile.format,
        sheets=profile.sheets,
        options=profile.options,
    )


def spell_cells(cells: Floats, kind: ColumnType, names: Sequence[str]) -> list[str]:
    spell = {"numeric": spell_number, "date": spell_date}.get(kind, lambda code: names[int(code)])
    return ["" if math.isnan(cell) else spell(cell) for cell in cells.tolist()]
