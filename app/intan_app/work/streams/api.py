from typing import Annotated

from fastapi import APIRouter, Header

from intan.results.panels import Panel
from intan_app.core.web.dependencies import NO_NUL, Db, Wait, wait_until_ended
from intan_app.core.web.schemas import Listing, Paging
from intan_app.team.accounts.identity import CurrentUser
from intan_app.team.projects.access import EditableProject, ViewableProject, member_access
from intan_app.team.projects.service import visible
from intan_app.work.streams import charts, service
from intan_app.work.streams.models import Step, Stream
from intan_app.work.streams.rows import checked_columns
from intan_app.work.streams.schemas import (
    NewBatch,
    NewRestart,
    NewStream,
    StepBrief,
    StepView,
    StreamBrief,
    StreamChanges,
    StreamView,
    step_view,
    stream_view,
)

router = APIRouter(tags=["Streams"])

ViewableStream = Annotated[Stream, member_access(Stream, "viewer")]
EditableStream = Annotated[Stream, member_access(Stream, "editor")]
IdempotencyKey = Annotated[
    str | None,
    Header(
        min_length=1, max_length=200, pattern=NO_NUL, description="A batch sent twice with it counts once."
    ),
]


@router.post("/projects/{id}/streams", status_code=201)
def create_stream(project: EditableProject, body: NewStream, user: CurrentUser, db: Db) -> StreamView:
    """Make a stream, which clusters rows as they arrive."""
    columns = [] if body.columns is None else checked_columns(body.columns, "columns")
    stream = Stream(project=project, author=user, columns=columns, **body.model_dump(exclude={"columns"}))
    db.add(stream)
    db.flush()
    return stream_view(db, stream)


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
