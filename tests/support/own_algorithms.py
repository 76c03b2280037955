"""Uploading algorithms and results."""

import io
from pathlib import Path
from zipfile import ZipFile

from intan_app.team.accounts.models import User
from tests.support import needs
from tests.support.site import ok

EXAMPLES = Path(__file__).parents[2] / "examples"
BY_CLASS = ("accuracy", "balanced_accuracy", "macro_f1", "mcc")  # The measures that need no scores.


def allow_code(site, api, allowed=True):
    needs.sandbox()
    with site.store.writing() as db:
        db.get_one(User, api.user_id).may_upload_code = allowed
    return api


def upload_code(api, content, filename="mine.py"):
    """The upload, once it has been checked."""
    needs.sandbox()
    return ok(api.post(f"/projects/{api.project_id}/uploads?wait=300", files={"file": (filename, content)}))


def upload_example(api, name):
    if "perl" in name:
        needs.program("perl")
    return upload_code(api, api.get(f"/examples/{name}").content, name)


def zipped(files):
    packed = io.BytesIO()
    with ZipFile(packed, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def class_scores(result):
    return {key: result["scores"][key] for key in BY_CLASS}
