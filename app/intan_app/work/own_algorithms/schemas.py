from datetime import datetime
from typing import Self

from pydantic import BaseModel, Field

from intan.i18n import say
from intan.message_view import MessageView
from intan.own_algorithms.description import UploadKind
from intan_app.core.jobs.models import Status
from intan_app.work.methods.schemas import MethodView
from intan_app.work.own_algorithms.models import Upload


class UploadView(BaseModel):
    id: int
    project_id: int
    key: str = Field(description="What to give as a candidate's `algorithm` or `selector`.")
    name: str
    version: int
    label: str
    kind: UploadKind
    filename: str
    sha256: str | None
    author: str | None
    created_at: datetime
    experiment_id: int | None = Field(description="For results, the experiment that they were uploaded to.")
    status: Status = Field(description="Of its check.")
    error: MessageView | None
    printed: str = Field(description="The end of what it printed during the check, with any traceback.")
    method: MethodView | None

    @classmethod
    def of(cls, upload: Upload) -> Self:
        return cls(
            id=upload.id,
            project_id=upload.project_id,
            key=upload.key,
            name=upload.name,
            version=upload.version,
            label=say(upload.title),
            kind=upload.kind,
            filename=upload.filename,
            sha256=upload.source.sha256,
            author=upload.author_name,
            created_at=upload.created_at,
            experiment_id=upload.experiment_id,
            status=upload.status,
            error=MessageView.maybe(upload.job.error),
            printed=upload.printed,
            method=MethodView.of(upload.description.entry) if upload.description else None,
        )
