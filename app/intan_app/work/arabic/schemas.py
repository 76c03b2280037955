from typing import Annotated

from fastapi import UploadFile
from pydantic import BaseModel, Field, StringConstraints

from intan.i18n import MessageView
from intan.methods.arabic.results import Line, Reader, character_error
from intan_app.core.web.dependencies import NO_NUL, Name, Prose
from intan_app.core.web.schemas import Body, ItemView, JobView, TextChanges
from intan_app.work.arabic.models import ArabicReading, PageFacts

SAMPLE_TEXT = """في صباح يوم بارد فتحت المعلمة باب المكتبة الصغيرة.
جلس الأطفال حول طاولة خشبية، وأخذ كل واحد كتابا.
قرأت لهم قصة عن طائر أزرق يبحث عن غابة بعيدة.
سأل أصغرهم: هل وجد الطائر طريقه إلى البيت؟
فضحكت وقالت إن الجواب ينتظر في الصفحة الأخيرة."""


class NewReading(Body):
    file: UploadFile = Field(description="A picture of the page.", examples=["page.png"])
    font: Name | None = Field(None, description="An installed font; by default the one that fits best.")
    font_file: UploadFile | None = Field(None, description="TrueType or OpenType. It overrides `font`.")
    despeckle: bool | None = Field(
        None, description="The median filter; by default only for a speckled page."
    )
    true_text: Prose = ""


class NewSample(Body, example={"noisy": True}):
    font: Name | None = None
    noisy: bool = False
    text: Annotated[str, StringConstraints(max_length=1000, pattern=NO_NUL)] = SAMPLE_TEXT


class ReadingChanges(TextChanges, example={"name": "Title page"}):
    name: Name | None = None
    true_text: Prose | None = None


class ReadingBrief(JobView, ItemView):
    font: str


class TranscriptView(BaseModel):
    reader: Reader
    text: str
    character_error: float | None = Field(description="Edit distance from the true text, over its length.")
    lines: list[Line] = Field(description="A box is [left, top, width, height] in the reading's picture.")


class ReadingView(ReadingBrief):
    progress: float
    notices: list[MessageView]
    text: str | None = Field(description="The template reader's, in logical order.")
    true_text: str
    page: PageFacts | None
    transcripts: list[TranscriptView]


def reading_view(reading: ArabicReading) -> ReadingView:
    transcripts = [
        TranscriptView(
            reader=each.reader,
            text=each.text,
            character_error=character_error(each.text, reading.true_text),
            lines=each.lines,
        )
        for each in reading.transcripts
    ]
    return ReadingView.of(
        reading,
        progress=reading.job.share_done,
        notices=MessageView.each(reading.notices),
        text=transcripts[0].text if transcripts else None,
        transcripts=transcripts,
    )
