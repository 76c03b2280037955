from typing import Any

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column, relationship

from intan.evaluation.plan import Decision
from intan.messages import Message
from intan_app.core.blobs.models import Blob
from intan_app.core.jobs.models import Worked
from intan_app.core.store.base import CreatedAt, Json, Record
from intan_app.team.projects.models import InProject, PartOfItem
from intan_app.work.experiments.models import Run


class Model(PartOfItem, Worked, Record):
    """A model is its run's recipe: table, candidate and seed. The fitted object is only a cache of that."""

    __tablename__ = "models"

    run_id: Mapped[int] = mapped_column(ForeignKey("runs.id", ondelete="CASCADE"), index=True)
    decision: Mapped[Decision] = mapped_column(Json(Decision), nullable=True)  # In place of the plan's.
    rule: Mapped[list[Message] | None] = mapped_column(Json(list[Message]))  # What fitting made of it.
    version: Mapped[int] = mapped_column(default=1)
    fitted_id: Mapped[int | None] = mapped_column(ForeignKey("blobs.id"), index=True)
    built_with: Mapped[dict[str, Any] | None] = mapped_column(Json())
    types: Mapped[list[str]] = mapped_column(Json(), default=list)  # What skops must be told to trust.
    answers_hash: Mapped[str | None]  # Of its answers for its own rows, to check a rebuilt one against.
    created_at: Mapped[CreatedAt]

    run: Mapped[Run] = relationship()
    fitted: Mapped[Blob | None] = relationship()

    @property
    def item(self) -> InProject:
        return self.run.experiment


class Prediction(PartOfItem, Worked, Record):
    __tablename__ = "predictions"

    model_id: Mapped[int] = mapped_column(ForeignKey("models.id", ondelete="CASCADE"), index=True)
    filename: Mapped[str | None]  # None for rows posted as JSON.
    source_id: Mapped[int] = mapped_column(ForeignKey("blobs.id"), index=True)
    answers_id: Mapped[int | None] = mapped_column(ForeignKey("blobs.id"), index=True)
    model_version: Mapped[int | None]
    notices: Mapped[list[Message]] = mapped_column(Json(list[Message]), default=list)
    created_at: Mapped[CreatedAt]

    model: Mapped[Model] = relationship()
    source: Mapped[Blob] = relationship(foreign_keys=source_id)
    answers: Mapped[Blob | None] = relationship(foreign_keys=answers_id)

    @property
    def item(self) -> InProject:
        return self.model.item
