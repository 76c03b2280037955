"""Keep a page and its font, unopened, and queue their reading."""

from fastapi import UploadFile
from sqlalchemy.orm import Session

from intan.i18n import _
from intan.messages import Refusal, phrase
from intan.methods.arabic.results import plain
from intan_app.core.blobs.models import Blob
from intan_app.core.blobs.service import store_upload
from intan_app.core.jobs import service as jobs
from intan_app.core.store.base import added
from intan_app.work.arabic import fonts
from intan_app.work.arabic.models import ArabicReading, Sample
from intan_app.work.arabic.schemas import NewReading, NewSample

MEGABYTES = {"file": 30, "font_file": 20}

READ = jobs.JobKind("arabic.read", "intan_app.work.arabic.jobs:read")

TOO_LARGE = phrase("arabic_file_too_large", "The file is larger than the limit of {megabytes} MB.")
NO_TEXT = phrase("arabic_no_text", "Give some Arabic text to print.")


def upload(db: Session, project_id: int, user_id: int, form: NewReading) -> ArabicReading:
    """This commits ``db``."""
    fonts.require_joining()
    reading = ArabicReading(despeckle=form.despeckle, true_text=form.true_text)
    if form.font_file is None:
        fonts.named(form.font)  # There must be one to use.
        reading.font = form.font or ""
    else:
        reading.font_file, reading.font = _store(db, form.font_file, "font_file")
    reading.source, reading.name = _store(db, form.file, "file")
    return _queue(db, reading, project_id, user_id)


def sample(db: Session, project_id: int, user_id: int, body: NewSample) -> ArabicReading:
    fonts.require_joining()
    if not plain(body.text):
        raise Refusal(NO_TEXT(), "text")
    lines = [line for line in map(plain, body.text.splitlines()) if line]
    reading = ArabicReading(
        name=_("Noisy sample page") if body.noisy else _("Sample page"),
        sample=Sample("\n".join(lines), body.noisy),
        font=fonts.named(body.font)[0],
        true_text=body.text,
    )
    return _queue(db, reading, project_id, user_id)


def _store(db: Session, sent: UploadFile, field: str) -> tuple[Blob, str]:
    if (sent.size or 0) > MEGABYTES[field] * 2**20:
        raise Refusal(TOO_LARGE(megabytes=MEGABYTES[field]), field)
    try:
        return store_upload(db, sent)
    except Refusal as refusal:
        raise Refusal(refusal.message, field) from None


def _queue(db: Session, reading: ArabicReading, project_id: int, user_id: int) -> ArabicReading:
    reading.project_id, reading.author_id = project_id, user_id
    reading.job = jobs.enqueue(db, READ, project_id, user_id)
    return added(db, reading)
