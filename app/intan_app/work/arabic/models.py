from dataclasses import dataclass

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column, relationship

from intan.messages import Message
from intan.methods.arabic.results import Transcript
from intan_app.core.blobs.models import Blob
from intan_app.core.jobs.models import Worked
from intan_app.core.store.base import Json
from intan_app.team.projects.models import InProject


@dataclass(frozen=True)
class Sample:
    """A page for the job to print itself."""

    text: str
    noisy: bool


@dataclass(frozen=True)
class PageFacts:
    width: int
    height: int
    despeckled: bool
    turned: float  # Degrees anticlockwise.


class ArabicReading(Worked, InProject):
    __tablename__ = "arabic_readings"

    source_id: Mapped[int | None] = mapped_column(ForeignKey("blobs.id"), index=True)
    sample: Mapped[Sample | None] = mapped_column(Json(Sample))  # In place of a source.
    font: Mapped[str]  # The name of an installed font, or of the uploaded file. Empty until it is chosen.
    font_file_id: Mapped[int | None] = mapped_column(ForeignKey("blobs.id"), index=True)
    despeckle: Mapped[bool | None]
    true_text: Mapped[str]

    # Straightened, as PNG.
    picture_id: Mapped[int | None] = mapped_column(ForeignKey("blobs.id"), index=True)
    page: Mapped[PageFacts | None] = mapped_column(Json(PageFacts))
    transcripts: Mapped[list[Transcript]] = mapped_column(Json(list[Transcript]), default=list, deferred=True)
    notices: Mapped[list[Message]] = mapped_column(Json(list[Message]), default=list)

    source: Mapped[Blob | None] = relationship(foreign_keys=source_id)
    font_file: Mapped[Blob | None] = relationship(foreign_keys=font_file_id)
    picture: Mapped[Blob | None] = relationship(foreign_keys=picture_id)
