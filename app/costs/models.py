from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column, relationship

from app.blobs.models import Blob
from app.jobs.models import Worked
from app.projects.models import InProject
from app.store.base import Json


class CostList(Worked, InProject):
    """An uploaded file of costs, kept only until it is read: whatever uses the costs stores its own copy."""

    __tablename__ = "cost_lists"

    source_id: Mapped[int] = mapped_column(ForeignKey("blobs.id"), index=True)
    costs: Mapped[list[dict[str, str | float]] | None] = mapped_column(Json())

    source: Mapped[Blob] = relationship()
