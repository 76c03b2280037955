from typing import Any

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column, relationship

from intan.messages import Message
from intan_app.core.jobs.models import UNFINISHED, Status, Worked
from intan_app.core.store.base import CreatedAt, Json, Record
from intan_app.team.projects.models import InProject, PartOfItem
from intan_app.work.experiments.models import Comparison, Run


class Analysis(PartOfItem, Record):
    __tablename__ = "analyses"

    comparison_id: Mapped[int] = mapped_column(ForeignKey("comparisons.id", ondelete="CASCADE"), index=True)
    run_id: Mapped[int | None] = mapped_column(ForeignKey("runs.id", ondelete="CASCADE"), index=True)
    kind: Mapped[str]
    params: Mapped[dict[str, Any]] = mapped_column(Json())
    # The runs that were done when it was asked for; a method added later is not part of it.
    run_ids: Mapped[list[int]] = mapped_column(Json())
    created_at: Mapped[CreatedAt]

    comparison: Mapped[Comparison] = relationship()
    run: Mapped[Run | None] = relationship()
    parts: Mapped[list["Part"]] = relationship(
        back_populates="analysis", order_by="Part.position", cascade="all, delete-orphan"
    )

    @property
    def item(self) -> InProject:
        return self.comparison.experiment

    @property
    def error(self) -> Message | None:
        return next((part.job.error for part in self.parts if part.job.error), None)

    @property
    def status(self) -> Status:
        statuses = {part.status for part in self.parts}
        if len(statuses) == 1:
            return statuses.pop()
        return "failed" if self.error else "running" if statuses & set(UNFINISHED) else "cancelled"


class Part(Worked, Record):
    """A share of an analysis that one job computes."""

    __tablename__ = "analysis_parts"

    analysis_id: Mapped[int] = mapped_column(ForeignKey("analyses.id", ondelete="CASCADE"), index=True)
    position: Mapped[int]
    result: Mapped[Any] = mapped_column(Json(), nullable=True)

    analysis: Mapped[Analysis] = relationship(back_populates="parts")
