"""Format 1 of a bundle, which is a zip file: how it is packed and unpacked.

``bundle.json``                   a ``Manifest``
``tables/T/source``, ``labels``   the uploaded bytes of table T
``runs/C/P.json``, ``.npz``       a ``RunRecord``, and its predictions, for candidate P of comparison C

It holds recipes and plain numbers. Tables, splits and verdicts are made anew from them.
"""

import io
import shutil
from collections.abc import Iterable
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt
from sqlalchemy import select
from sqlalchemy.orm import Session

from intan.evaluation.plan import Candidate, Plan
from intan.evaluation.results import Arrays, Summary
from intan.evaluation.splits import splits_digest
from intan.messages import Message, Refusal, phrase
from intan.methods.explanations import Explanation
from intan.tables.files import unpacked_size
from intan.tables.options import ReadingOptions
from intan_app.core.blobs import service as blobs
from intan_app.core.blobs.models import Blob
from intan_app.core.settings import settings
from intan_app.core.web.dependencies import Name, Prose
from intan_app.views.history.models import Comment, Tag
from intan_app.views.history.schemas import TagName
from intan_app.work.datasets.models import Dataset, TableFile
from intan_app.work.experiments.models import Experiment
from intan_app.work.experiments.stored import splits_of

FORMAT = 1
MANIFEST = "bundle.json"
LARGEST_JSON = 2**26

BUNDLE_NEWER = phrase("bundle_newer", "This bundle was made by a newer IntAn. Upgrade IntAn to import it.")
BUNDLE_TOO_LARGE = phrase(
    "bundle_too_large", "Unpacked, the bundle is over the limit of {limit} bytes (INTAN_MAX_UPLOAD_BYTES)."
)
BUNDLE_TOO_MANY_CELLS = phrase(
    "bundle_too_many_cells",
    "Together, the bundle's tables are over the limit of {limit} cells (INTAN_MAX_CELLS).",
)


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


def pack(db: Session, experiment: Experiment, path: Path) -> None:
    datasets = experiment.tables
    with ZipFile(path, "w", ZIP_DEFLATED, compresslevel=1) as archive:

        def copy(blob: Blob | None, name: str) -> None:
            if blob:
                with archive.open(name, "w", force_zip64=True) as member:
                    member.writelines(blobs.chunks(db, blob))

        archive.writestr(MANIFEST, _manifest(db, experiment, datasets).model_dump_json(indent=1))
        for number, dataset in enumerate(datasets):
            copy(dataset.source, f"tables/{number}/source")
            copy(dataset.labels, f"tables/{number}/labels")
        for number, comparison in enumerate(experiment.comparisons):
            for position, run in enumerate(comparison.runs):
                record = RunRecord(
                    summary=run.summary,
                    error=run.job.error,
                    explanations=run.explanations or [],
                    provenance=run.provenance,
                    cluster_names=run.cluster_names,
                )
                archive.writestr(f"runs/{number}/{position}.json", record.model_dump_json())
                copy(run.arrays, f"runs/{number}/{position}.npz")


def _manifest(db: Session, experiment: Experiment, datasets: list[Dataset]) -> Manifest:
    comments = db.scalars(select(Comment).filter_by(experiment_id=experiment.id).order_by(Comment.id))
    return Manifest(
        format=FORMAT,
        name=experiment.name,
        note=experiment.note,
        tags=list(db.scalars(select(Tag.name).filter_by(experiment_id=experiment.id))),
        comments=[
            PackedComment(author=each.author.name, created_at=each.created_at, text=each.text)
            for each in comments
        ],
        plan=experiment.plan,
        candidates=experiment.candidates,
        tables=[
            PackedTable(
                name=each.name,
                options=each.options,
                labels_name=each.labels_name,
                digest=table_digest(each.files),
                source_digest=source_digest(each),
                audited=each.profile is not None and each.profile.findings is not None,
            )
            for each in datasets
        ],
        comparisons=[
            PackedComparison(
                table=datasets.index(each.dataset),
                test_table=datasets.index(each.test_dataset) if each.test_dataset else None,
                splits_digest=splits_digest(splits_of(db, each).arrays),
            )
            for each in experiment.comparisons
        ],
    )


class Unpacker:
    """No name in a bundle is ever used as a path, and all that it unpacks to is counted."""

    def __init__(self, archive: ZipFile) -> None:
        self._archive = archive
        self._bytes = self._cells = 0
        self._count(archive.infolist())

    def manifest(self) -> Manifest:
        text = self._json(MANIFEST)
        if Stamp.model_validate_json(text).format > FORMAT:
            raise Refusal(BUNDLE_NEWER())
        return Manifest.model_validate_json(text)

    def record(self, run: str) -> RunRecord:
        return RunRecord.model_validate_json(self._json(f"{run}.json"))

    def arrays(self, run: str) -> Arrays:
        with ZipFile(io.BytesIO(self._archive.read(f"{run}.npz"))) as inner:
            self._count(inner.infolist())
            return {
                name.removesuffix(".npy"): np.lib.format.read_array(inner.open(name), allow_pickle=False)
                for name in inner.namelist()
            }

    def file(self, name: str, path: Path) -> Path:
        with self._archive.open(name) as member, path.open("wb") as file:
            shutil.copyfileobj(member, file)
        return path

    def count_cells(self, cells: int) -> None:
        """A table's file may be packed in its turn."""
        self._cells += cells
        if self._cells > settings().max_cells:
            raise Refusal(BUNDLE_TOO_MANY_CELLS(limit=settings().max_cells))

    def _json(self, name: str) -> bytes:
        if self._archive.getinfo(name).file_size > LARGEST_JSON:
            raise ValueError(f"{name} is too long.")
        return self._archive.read(name)

    def _count(self, members: list[ZipInfo]) -> None:
        self._bytes += unpacked_size(members)
        if self._bytes > settings().max_upload_bytes:
            raise Refusal(BUNDLE_TOO_LARGE(limit=settings().max_upload_bytes))
