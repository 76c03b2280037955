import io
from contextlib import suppress

import numpy as np
from PIL import Image

from intan.arrays import Floats
from intan.messages import Refusal
from intan.methods.arabic import layout
from intan.methods.arabic.matching import TemplateReader
from intan.methods.arabic.reading import read_page
from intan.methods.arabic.strips import strips
from intan.methods.arabic.typeface import printed_page, typeface
from intan.tables.media.pictures import greys
from intan_app.core.blobs import service as blobs
from intan_app.core.jobs.assignment import Assignment
from intan_app.core.store.connection import store
from intan_app.work.arabic import fonts
from intan_app.work.arabic.models import ArabicReading, PageFacts

LONGEST_SIDE = 3600  # A4 at 300 dots to the inch keeps its size.
SAMPLE_SIZE = 52


def read(job: Assignment) -> None:
    with store().reading() as db:
        asked = ArabicReading.of_job(db, job.job_id)
        source, font = (blobs.content(db, b) if b else b"" for b in (asked.source, asked.font_file))
    if asked.sample:
        name, path = fonts.named(asked.font)
        grey = printed_page(asked.sample.text, path.read_bytes(), SAMPLE_SIZE, noisy=asked.sample.noisy)
    else:
        grey = greys(source, LONGEST_SIDE)
        name = asked.font or _closest_font(grey, asked.despeckle)
    face = typeface(font or fonts.named(name)[1].read_bytes())
    result = read_page(grey, face, asked.despeckle, job.progress)
    page, png = result.page, io.BytesIO()
    picture = Image.fromarray((255 * page.grey).round().astype(np.uint8))
    picture.save(png, "PNG")
    picture_id = blobs.save(png.getvalue()).id
    with job.finishing() as db:
        reading = ArabicReading.of_job(db, job.job_id)
        reading.picture_id, reading.page = picture_id, PageFacts(*picture.size, page.despeckled, page.turned)
        reading.font, reading.transcripts, reading.notices = name, result.transcripts, result.notices


def _closest_font(grey: Floats, despeckle: bool | None) -> str:
    """The installed font whose letters cover the page's fullest line best."""
    ink, misfits = layout.cleaned(grey, despeckle).ink, {}
    fullest = max(layout.lines(ink > 0.5), key=lambda line: ink[line[0] : line[1]].sum())
    for name, path in fonts.installed().items():
        with suppress(Refusal):  # Some editions of a font have no Arabic.
            misfits[name] = next(strips(ink, [fullest], TemplateReader(typeface(path.read_bytes())))).misfit
    return min(misfits, key=misfits.__getitem__, default="")
