from datetime import datetime
from typing import Annotated, Any, Self

from fastapi import APIRouter, Header
from pydantic import BaseModel, Field
from sqlalchemy.orm import Session

from intan.results.panels import Panel
from intan_app.core.store.base import added
from intan_app.core.web.dependencies import NO_NUL, Db, Name, Wait, wait_until_ended
from intan_app.core.web.schemas import Body, ItemView, JobView, Listing, Paging
from intan_app.team.accounts.identity import CurrentUser
from intan_app.team.projects.access import EditableProject, ViewableProject, member_access
from intan_app.team.projects.service import visible
from intan_app.work.streams import charts, service
from intan_app.work.streams.models import OUTLIER, Step, StepKind, Stream
from intan_app.work.streams.rows import checked_columns

router = APIRouter(tags=["Streams"])

ViewableStream = Annotated[Stream, member_access(Stream, "viewer")]
EditableStream = Annotated[Stream, member_access(Stream, "editor")]
IdempotencyKey = Annotated[
    str | None,
    Header(
        min_length=1, max_length=200, pattern=NO_NUL, description="A batch sent twice with it counts once."
    ),
]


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


class StreamBrief(ItemView):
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


class StepBrief(JobView):
    stream_id: int
    kind: StepKind
    created_at: datetime
    key: str | None
    rows: int
    rows_seen: int | None
    loss: float | None
    n_clusters: int | None = Field(
        description="Asked for by a restart, or found by an estimate: 1 is no groups."
    )

    @classmethod
    def of(cls, step: Step, /, **more: Any) -> Self:
        return super().of(step, rows=step.size, **more)


class StepView(StepBrief):
    clusters: list[int] | None = Field(description="Each row's cluster, from 1, once the batch is done.")
    outliers: list[int] | None = Field(description="The rows, from 1, that lay too far out to move a centre.")


def step_view(step: Step) -> StepView:
    if step.status != "done" or step.clusters is None:
        return StepView.of(step, clusters=None, outliers=None)
    outliers = [row for row, stored in enumerate(step.clusters, 1) if stored >= OUTLIER]
    return StepView.of(step, clusters=[stored % OUTLIER + 1 for stored in step.clusters], outliers=outliers)


@router.post("/projects/{id}/streams", status_code=201)
def create_stream(project: EditableProject, body: NewStream, user: CurrentUser, db: Db) -> StreamView:
    """Make a stream, which clusters rows as they arrive."""
    columns = [] if body.columns is None else checked_columns(body.columns, "columns")
    stream = Stream(project=project, author=user, columns=columns, **body.model_dump(exclude={"columns"}))
    return stream_view(db, added(db, stream))


@router.get("/projects/{id}/streams")
def list_streams(project: ViewableProject, user: CurrentUser, paging: Paging, db: Db) -> Listing[StreamBrief]:
    """List a project's streams."""
    return paging.list(db, visible(Stream, user, project.id), StreamBrief.of)


@router.get("/streams/{id}")
def get_stream(stream: ViewableStream, db: Db) -> StreamView:
    """Get a stream's present centres."""
    return stream_view(db, stream)


@router.patch("/streams/{id}")
def change_stream(stream: EditableStream, body: StreamChanges, db: Db) -> StreamView:
    """Rename a stream, or change how soon it forgets."""
    stream.name = body.name or stream.name
    if "memory" in body.model_fields_set:
        stream.memory = body.memory
    return stream_view(db, stream)


@router.get("/streams/{id}/panels")
def get_panels(stream: ViewableStream, db: Db, x: str = "", y: str = "") -> Listing[Panel]:
    """Get the charts of the stream's page. `x` and `y` name the columns shown."""
    return Listing(items=charts.panels(db, stream, charts.shown_columns(stream, x, y)))


@router.post("/streams/{id}/batches", status_code=201)
def append_batch(
    stream: EditableStream,
    body: NewBatch,
    user: CurrentUser,
    db: Db,
    idempotency_key: IdempotencyKey = None,
    wait: Wait = 60,
) -> StepView:
    """Send rows to a stream, and get each one's cluster."""
    return get_step(service.append(db, stream, body.rows, idempotency_key, user.id), db, wait)


@router.post("/streams/{id}/estimates", status_code=201)
def estimate_clusters(stream: EditableStream, user: CurrentUser, db: Db, wait: Wait = 0) -> StepView:
    """Estimate the number of clusters from the stream's sample. It changes nothing."""
    return get_step(service.estimate(db, stream, user.id), db, wait)


@router.post("/streams/{id}/restarts", status_code=201)
def restart_stream(
    stream: EditableStream, body: NewRestart, user: CurrentUser, db: Db, wait: Wait = 0
) -> StepView:
    """Learn this many centres afresh from the stream's sample."""
    return get_step(service.restart(db, stream, body.n_clusters, user.id), db, wait)


@router.get("/streams/{id}/steps")
def list_steps(stream: ViewableStream, paging: Paging, db: Db) -> Listing[StepBrief]:
    """List a stream's batches, estimates and restarts, newest first."""
    return paging.list(db, service.steps_of(stream), StepBrief.of)


@router.get("/stream-steps/{id}")
def get_step(step: Annotated[Step, member_access(Step, "viewer")], db: Db, wait: Wait = 0) -> StepView:
    """Get the outcome of a batch, an estimate or a restart."""
    wait_until_ended(db, step, wait)
    return step_view(step)
