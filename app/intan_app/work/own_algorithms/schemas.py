from datetime import datetime
from typing import Self

from pydantic import Field

from intan.i18n import say
from intan.message_view import MessageView
from intan.own_algorithms.description import SourceKind
from intan_app.core.jobs.models import Status
from intan_app.core.web.schemas import RowView
from intan_app.work.methods.schemas import MethodView
from intan_app.work.own_algorithms.models import OwnAlgorithm


class OwnAlgorithmView(RowView):
    id: int
    project_id: int
    key: str = Field(description="What to give as a candidate's `algorithm` or `selector`.")
    name: str
    version: int
    label: str
    kind: SourceKind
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
    def of(cls, algorithm: OwnAlgorithm, /, **_more: object) -> Self:
        return super().of(
            algorithm,
            label=say(algorithm.title),
            sha256=algorithm.source.sha256,
            error=MessageView.maybe(algorithm.job.error),
            method=MethodView.of(algorithm.description.entry) if algorithm.description else None,
        )
