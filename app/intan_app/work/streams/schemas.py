from datetime import datetime
from typing import Annotated, Any, Self

from pydantic import BaseModel, Field
from sqlalchemy.orm import Session

from intan.i18n import MessageView
from intan_app.core.jobs.models import Status
from intan_app.core.web.dependencies import Name
from intan_app.core.web.schemas import Body, RowView
from intan_app.work.streams import service
from intan_app.work.streams.models import OUTLIER, Step, StepKind, Stream

MOST_ROWS = 10_000

ClusterCount = Annotated[int, Field(ge=2, le=service.MOST_CLUSTERS, strict=True)]
Memory = Annotated[
    int, Field(ge=10, le=10**9, strict=True, description="About how many of its rows each centre remembers.")
]


class NewStream(Body, example={"name": "Sensors", "n_clusters": 4}):
    name: Name
    n_clusters: ClusterCount = 3
    columns: list[str] | None = Field(None, description="By default the first batch names them.")
    standardise: bool = True
    memory: Memory | None = None


class StreamChanges(Body, example={"memory": 1000}):
    name: Name | None = None
    memory: Memory | None = Field(None, description="null stops forgetting; left out, it stays as it is.")


class NewBatch(Body, example={"rows": [[5.1, 3.5], [6.7, 3.0]]}):
    rows: list[Any] = Field(
        min_length=1,
        max_length=MOST_ROWS,
        description="Lists of numbers in the columns' order, or objects with a number for each column.",
    )


class NewRestart(Body, example={"n_clusters": 5}):
    n_clusters: ClusterCount


class StreamBrief(RowView):
    id: int
    project_id: int
    name: str
    author: str | None
    created_at: datetime
    n_clusters: int
    rows_seen: int


class ClusterView(BaseModel):
    cluster: int
    centre: list[float]
    share: float = Field(description="Of the stream's sample.")


class StreamView(StreamBrief):
    columns: list[str]
    standardise: bool
    memory: int | None
    warming_up: bool
    waiting: int = Field(description="Steps that have not ended.")
    clusters: list[ClusterView]


def stream_view(db: Session, stream: Stream) -> StreamView:
    pairs = enumerate(zip(stream.centres, stream.shares, strict=True), 1)
    clusters = [ClusterView(cluster=number, centre=centre, share=share) for number, (centre, share) in pairs]
    return StreamView.of(stream, waiting=len(service.waiting(db, stream)), clusters=clusters)


class StepBrief(RowView):
    id: int
    stream_id: int
    kind: StepKind
    created_at: datetime
    status: Status
    error: MessageView | None
    key: str | None
    rows: int
    rows_seen: int | None
    loss: float | None
    n_clusters: int | None = Field(
        description="Asked for by a restart, or found by an estimate: 1 is no groups."
    )

    @classmethod
    def of(cls, step: Step, /, **more: Any) -> Self:
        return super().of(step, error=MessageView.maybe(step.job.error), rows=step.size, **more)


class StepView(StepBrief):
    clusters: list[int] | None = Field(description="Each row's cluster, from 1, once the batch is done.")
    outliers: list[int] | None = Field(description="The rows, from 1, that lay too far out to move a centre.")


def step_view(step: Step) -> StepView:
    if step.status != "done" or step.clusters is None:
        return StepView.of(step, clusters=None, outliers=None)
    outliers = [row for row, stored in enumerate(step.clusters, 1) if stored >= OUTLIER]
    return StepView.of(step, clusters=[stored % OUTLIER + 1 for stored in step.clusters], outliers=outliers)
