from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column, relationship

from app.blobs.models import Blob
from app.jobs.models import Worked
from app.projects.models import InProject
from app.store.base import Base, Json
from app.tables.options import ReadingOptions
from app.tables.schema import TableProfile


class Dataset(Worked, InProject):
    """One reading of an uploaded file. It never changes once read."""

    __tablename__ = "datasets"

    source_id: Mapped[int] = mapped_column(ForeignKey("blobs.id"), index=True)
    options: Mapped[ReadingOptions] = mapped_column(Json(ReadingOptions))
    profile: Mapped[TableProfile | None] = mapped_column(Json(TableProfile), deferred=True)

    source: Mapped[Blob] = relationship(foreign_keys=source_id)
    files: Mapped[list["TableFile"]] = relationship(cascade="all, delete-orphan")


class TableFile(Base):
    """One of the files that ``Table.save`` wrote."""

    __tablename__ = "table_files"

    dataset_id: Mapped[int] = mapped_column(ForeignKey("datasets.id", ondelete="CASCADE"), primary_key=True)
    name: Mapped[str] = mapped_column(primary_key=True)
    blob_id: Mapped[int] = mapped_column(ForeignKey("blobs.id"), index=True)

    blob: Mapped[Blob] = relationship(lazy="joined")
