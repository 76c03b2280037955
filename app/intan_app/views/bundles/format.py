"""Format 1 of a bundle, which is a zip file.

``bundle.json``                   a ``Manifest``
``tables/T/source``, ``labels``   the uploaded bytes of table T
``runs/C/P.json``, ``.npz``       a ``RunRecord``, and its predictions, for candidate P of comparison C

It holds recipes and plain numbers. Tables, splits and verdicts are made anew from them.
"""

from collections.abc import Iterable
from datetime import datetime
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt

from intan.evaluation.plan import Candidate, Plan
from intan.evaluation.results import Summary
from intan.messages import Message
from intan.methods.explanations import Explanation
from intan.tables.options import ReadingOptions
from intan_app.core.web.dependencies import Name, Prose
from intan_app.views.history.schemas import TagName
from intan_app.work.datasets.models import Dataset, TableFile

FORMAT = 1
MANIFEST = "bundle.json"


class Stamp(BaseModel):
    format: int


class PackedTable(BaseModel):
    name: Name
    options: ReadingOptions
    labels_name: Name | None
    digest: str
    source_digest: str | None = None  # Of the uploaded bytes. The first release did not write it.
    audited: bool = False


class PackedComparison(BaseModel):
    table: NonNegativeInt
    test_table: NonNegativeInt | None
    splits_digest: str


class PackedComment(BaseModel):
    author: Name
    created_at: datetime
    text: Prose


class Manifest(Stamp):
    name: Name
    note: Prose
    tags: Annotated[list[TagName], Field(max_length=20)]
    comments: Annotated[list[PackedComment], Field(max_length=10_000)]
    plan: Plan
    candidates: Annotated[list[Candidate], Field(min_length=1)]
    tables: Annotated[list[PackedTable], Field(max_length=1000)]
    comparisons: Annotated[list[PackedComparison], Field(min_length=1)]


class RunRecord(BaseModel):
    """A run with neither a summary nor an error was cancelled."""

    model_config = ConfigDict(ser_json_inf_nan="constants")

    summary: Summary | None
    error: Message | None
    explanations: list[Explanation]
    provenance: dict[str, Any] | None
    cluster_names: dict[int, str] | None = None


def table_digest(files: Iterable[TableFile]) -> str:
    """Of the cells and what the columns are for, but not of the notices about them."""
    return " ".join(
        sorted(file.blob.sha256 for file in files if file.name in ("values.npy", "columns.jsonl"))
    )


def source_digest(dataset: Dataset) -> str:
    return " ".join(blob.sha256 for blob in (dataset.source, dataset.labels) if blob)
