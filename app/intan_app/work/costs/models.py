from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column, relationship

from intan_app.core.blobs.models import Blob
from intan_app.core.jobs.models import Worked
from intan_app.core.store.base import Json
from intan_app.team.projects.models import InProject


class CostList(Worked, InProject):
    """An uploaded file of costs, kept only until it is read: whatever uses the costs stores its own copy."""

    __tablename__ = "cost_lists"

    source_id: Mapped[int] = mapped_column(ForeignKey("blobs.id"), index=True)
    costs: Mapped[list[dict[str, str | float]] | None] = mapped_column(Json())

    source: Mapped[Blob] = relationship()
