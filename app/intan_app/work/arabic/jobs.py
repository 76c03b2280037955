import io

import numpy as np
from PIL import Image

from intan.methods.arabic.reading import read_page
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
    font = font or fonts.named(asked.font)[1].read_bytes()
    face = typeface(font)
    if asked.sample:
        grey = printed_page(asked.sample.text, font, SAMPLE_SIZE, noisy=asked.sample.noisy)
    else:
        grey = greys(source, LONGEST_SIDE)
    result = read_page(grey, face, asked.despeckle, job.progress)

    page, png = result.page, io.BytesIO()
    picture = Image.fromarray((255 * page.grey).round().astype(np.uint8))
    picture.save(png, "PNG")
    picture_id = blobs.save(png.getvalue()).id
    with job.finishing() as db:
        reading = ArabicReading.of_job(db, job.job_id)
        reading.picture_id, reading.page = picture_id, PageFacts(*picture.size, page.despeckled, page.turned)
        reading.transcripts, reading.notices = result.transcripts, result.notices
