from typing import Literal

from sqlalchemy import BigInteger, ForeignKey, Text, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column, relationship

from intan_app.core.jobs.models import Worked
from intan_app.core.store.base import CreatedAt, Json, Record
from intan_app.team.projects.models import InProject, PartOfItem

StepKind = Literal["batch", "estimate", "restart"]
OUTLIER = 128  # Added to the stored cluster of a row that moved no centre.


class Stream(InProject):
    __tablename__ = "streams"

    columns: Mapped[list[str]] = mapped_column(Json())  # Empty until the first batch names them.
    n_clusters: Mapped[int]
    standardise: Mapped[bool]
    memory: Mapped[int | None]

    # Written by each step's job, in the transaction that ends it.
    rows_seen: Mapped[int] = mapped_column(BigInteger, default=0)
    warming_up: Mapped[bool] = mapped_column(default=True)
    centres: Mapped[list[list[float]]] = mapped_column(Json(), default=list)
    shares: Mapped[list[float]] = mapped_column(Json(), default=list)
    state: Mapped[bytes | None] = mapped_column(deferred=True)
    dots: Mapped[bytes | None] = mapped_column(deferred=True)  # Rows to draw, each followed by its cluster.


class Step(PartOfItem, Worked, Record):
    """One thing asked of a stream. Its job is held until all earlier steps have ended."""

    __tablename__ = "stream_steps"
    __table_args__ = (UniqueConstraint("stream_id", "key"), Record.__table_args__)

    stream_id: Mapped[int] = mapped_column(ForeignKey("streams.id", ondelete="CASCADE"), index=True)
    kind: Mapped[StepKind] = mapped_column(Text)
    created_at: Mapped[CreatedAt]
    n_clusters: Mapped[int | None]  # What a restart asks for, or an estimate found.

    key: Mapped[str | None]
    digest: Mapped[str | None]
    size: Mapped[int] = mapped_column(default=0)
    rows: Mapped[bytes | None] = mapped_column(deferred=True)  # Dropped when the step ends.

    clusters: Mapped[bytes | None] = mapped_column(deferred=True)  # One byte for each row, counted from 0.
    loss: Mapped[float | None]
    rows_seen: Mapped[int | None] = mapped_column(BigInteger)
    centres: Mapped[list[list[float]] | None] = mapped_column(Json(), deferred=True)

    stream: Mapped[Stream] = relationship()

    @property
    def item(self) -> InProject:
        return self.stream
