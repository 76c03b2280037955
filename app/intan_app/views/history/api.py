from typing import Annotated

from fastapi import APIRouter, Query

from intan.messages import Refusal, phrase
from intan_app.core.web.dependencies import Db, Wait, wait_until_ended
from intan_app.core.web.schemas import Listing
from intan_app.team.accounts.identity import CurrentUser
from intan_app.views.history import listing, search, service, side_by_side
from intan_app.views.history.schemas import Filters, FoundExperiment, FoundRun, Search
from intan_app.views.history.side_by_side import Chosen, SideBySide
from intan_app.views.history.tried import Tried, tried_on
from intan_app.work.datasets.api import ViewableDataset

router = APIRouter(tags=["History"])

NO_SHARED_SPLITS = phrase(
    "no_shared_splits",
    "Nothing can be tested: that needs different methods from several experiments with the same table, "
    "splits and measure.",
)


@router.get("/experiments")
def list_experiments(
    wanted: Annotated[Search, Query()], user: CurrentUser, db: Db
) -> Listing[FoundExperiment]:
    """Search the experiments of your projects."""
    ids = search.experiment_ids(db, user, wanted)
    items = listing.described(db, user.id, ids[: wanted.limit])
    return Listing[FoundExperiment](items=items, next=str(ids[-2]) if len(ids) > wanted.limit else None)


@router.get("/runs")
def list_runs(wanted: Annotated[Filters, Query()], user: CurrentUser, db: Db) -> Listing[FoundRun]:
    """List the runs of the experiments that match, those of the newest experiment first."""
    rows = search.run_rows(db, user, wanted)
    items = [FoundRun.of(row) for row in rows[: wanted.limit]]
    return Listing[FoundRun](items=items, next=str(items[-1].id) if len(rows) > wanted.limit else None)


@router.get("/datasets/{id}/tried")
def get_tried(dataset: ViewableDataset, db: Db) -> Tried:
    """List all that the project has tried on this table's file."""
    return tried_on(db, dataset)


@router.get("/side-by-side")
def get_side_by_side(chosen: Annotated[Chosen, Query()], user: CurrentUser, db: Db) -> SideBySide:
    """Set experiments or runs side by side, with the settings that differ marked."""
    return side_by_side.view(db, side_by_side.load_runs(db, user, chosen))


@router.post("/side-by-side", status_code=202)
def start_tests(chosen: Chosen, user: CurrentUser, db: Db, wait: Wait = 0) -> SideBySide:
    """Test the differences between those of the runs that met the same splits."""
    runs = side_by_side.load_runs(db, user, chosen)
    started = [
        service.start_contrast(db, group, side_by_side.editable_project(db, user, group), user)
        for group in side_by_side.testable(runs)
    ]
    if not started:
        raise Refusal(NO_SHARED_SPLITS())
    for contrast in started:
        wait_until_ended(db, contrast, wait / len(started))
    return side_by_side.view(db, runs)
