from typing import Any

from sqlalchemy import ForeignKey, Text
from sqlalchemy.orm import Mapped, mapped_column, relationship

from intan.messages import Message
from intan.own_algorithms.description import KEY_PREFIX, Description, SourceKind, title_of
from intan_app.core.blobs.models import Blob
from intan_app.core.jobs.models import Worked
from intan_app.core.store.base import Base, Json
from intan_app.team.projects.models import InProject


class OwnAlgorithm(Worked, InProject):
    """One version of an algorithm, or of results computed elsewhere. Versions share a name.

    Its job checks it. Runs keep their own copy of the description, so they outlive it.
    """

    __tablename__ = "uploads"

    version: Mapped[int]
    kind: Mapped[SourceKind] = mapped_column(Text)
    filename: Mapped[str]
    source_id: Mapped[int] = mapped_column(ForeignKey("blobs.id"), index=True)
    description: Mapped[Description | None] = mapped_column(Json(Description))  # Once it has passed.
    printed: Mapped[str] = mapped_column(default="")  # During the check, with any traceback.
    # For results: where they were uploaded, and the tables that they are about.
    experiment_id: Mapped[int | None] = mapped_column(
        ForeignKey("experiments.id", ondelete="SET NULL"), index=True
    )
    dataset_ids: Mapped[list[int]] = mapped_column(Json(list[int]), default=list)

    source: Mapped[Blob] = relationship()

    @property
    def key(self) -> str:
        return f"{KEY_PREFIX}{self.id}"

    @property
    def title(self) -> Message:
        return self.description.title if self.description else title_of(self.kind, self.name, self.version)

    @property
    def identity(self) -> dict[str, Any]:
        """The part of its description that the server, not the author, states."""
        stated = {name: getattr(self, name) for name in ("id", "name", "version", "kind")}
        return stated | {"sha256": self.source.sha256}


class AlgorithmName(Base):
    """Outlives the versions, so that a number that runs and papers cite is never given to other code."""

    __tablename__ = "upload_names"

    project_id: Mapped[int] = mapped_column(ForeignKey("projects.id", ondelete="CASCADE"), primary_key=True)
    name: Mapped[str] = mapped_column(primary_key=True)
    last_version: Mapped[int]
