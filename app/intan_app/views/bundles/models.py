from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column, relationship

from intan_app.core.blobs.models import Blob
from intan_app.core.jobs.models import Worked
from intan_app.core.store.base import Record


class Import(Worked, Record):
    """An uploaded bundle on its way to being an experiment."""

    __tablename__ = "imports"

    bundle_id: Mapped[int | None] = mapped_column(ForeignKey("blobs.id"), index=True)  # Until it is read.
    experiment_id: Mapped[int | None] = mapped_column(
        ForeignKey("experiments.id", ondelete="CASCADE"), index=True
    )

    bundle: Mapped[Blob | None] = relationship()

    @property
    def project_id(self) -> int:
        return self.job.project_id
