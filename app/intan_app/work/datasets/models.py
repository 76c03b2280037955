import re
from dataclasses import dataclass
from uuid import uuid4

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column, relationship

from intan.arrays import Ints
from intan.i18n import _
from intan.methods.maps import Map
from intan.results.maps import map_chart, thinning
from intan.results.panels import Chart
from intan.tables.options import ReadingOptions
from intan.tables.schema import TableProfile
from intan_app.core.blobs.models import Blob
from intan_app.core.jobs.models import Worked
from intan_app.core.store.base import Base, Json
from intan_app.team.projects.models import InProject


@dataclass(frozen=True)
class TableMap:
    """The map on the Table page. It is stored with its ids and classes, so the page opens no cells."""

    map: Map
    labels: list[int]
    ids: dict[int, str]  # By row.
    features_used: int

    def row_ids(self, rows: Ints) -> list[str]:
        return [self.ids[row] for row in rows.tolist()]

    def chart(self, profile: TableProfile) -> Chart:
        captions = [thinning(self.map)]
        if self.map.kind == "pca":
            captions.insert(0, _("Rows that are alike lie close together."))
        if self.features_used < profile.shape.features:
            used = {"used": self.features_used, "all": profile.shape.features}
            captions.append(_("Features used, evenly spaced: {used} of {all}.", **used))
        names = dict(enumerate(profile.classes)) | {-1: _("No class")} if profile.classes else None
        caption = " ".join(filter(None, captions))
        return map_chart(
            self.map, self, title=_("Map of the rows"), labels=self.labels, names=names, caption=caption
        )


class Dataset(Worked, InProject):
    """One reading of an uploaded file. It never changes once read."""

    __tablename__ = "datasets"

    source_id: Mapped[int] = mapped_column(ForeignKey("blobs.id"), index=True)
    labels_id: Mapped[int | None] = mapped_column(ForeignKey("blobs.id"), index=True)
    labels_name: Mapped[str | None]
    lineage: Mapped[str] = mapped_column(default=lambda: uuid4().hex, index=True)  # Shared by its versions.
    version: Mapped[int] = mapped_column(default=1)
    options: Mapped[ReadingOptions] = mapped_column(Json(ReadingOptions), deferred=True)
    profile: Mapped[TableProfile | None] = mapped_column(Json(TableProfile), deferred=True)
    map: Mapped[TableMap | None] = mapped_column(Json(TableMap), deferred=True)

    source: Mapped[Blob] = relationship(foreign_keys=source_id)
    labels: Mapped[Blob | None] = relationship(foreign_keys=labels_id)
    files: Mapped[list["TableFile"]] = relationship(cascade="all, delete-orphan")

    @property
    def labels_file(self) -> tuple[Blob, str] | None:
        return (self.labels, self.labels_name or "") if self.labels else None

    @property
    def stem(self) -> str:
        return re.sub(r"(\.[A-Za-z]{2,7})?(\.gz)?$", "", self.name, count=1)


class TableFile(Base):
    """One of the files that ``Table.save`` wrote."""

    __tablename__ = "table_files"

    dataset_id: Mapped[int] = mapped_column(ForeignKey("datasets.id", ondelete="CASCADE"), primary_key=True)
    name: Mapped[str] = mapped_column(primary_key=True)
    blob_id: Mapped[int] = mapped_column(ForeignKey("blobs.id"), index=True)

    blob: Mapped[Blob] = relationship(lazy="joined")
