from typing import Annotated, Any

from fastapi import APIRouter, Query, Request
from fastapi.responses import HTMLResponse, Response
from sqlalchemy.orm import Session

from intan.results.overview import leading_measures
from intan.tasks import TASKS
from intan_app.core.web.dependencies import Db
from intan_app.core.web.schemas import Pager
from intan_app.core.web.templating import environment, render
from intan_app.team.accounts.identity import CurrentUser
from intan_app.team.projects.models import Membership
from intan_app.views.history import api, listing, remarks_api, service
from intan_app.views.history.models import folded
from intan_app.views.history.schemas import Search
from intan_app.views.history.side_by_side import Chosen
from intan_app.work.datasets.api import ViewableDataset
from intan_app.work.experiments.models import Experiment
from intan_app.work.results.exports import report_reply

router = APIRouter()


@router.get("/history")
def history(request: Request, search: Annotated[Search, Query()], user: CurrentUser, db: Db) -> HTMLResponse:
    found = api.list_experiments(search, user, db)
    return render(
        request,
        "history/history.html",
        search=search,
        tag=folded(search.tag),
        found=found,
        scoreboards=listing.scoreboards(db, found.items),
        menus=listing.Menus.of(db, user),
    )


@router.get("/side-by-side")
def side_by_side(
    request: Request, chosen: Annotated[Chosen, Query()], user: CurrentUser, db: Db
) -> HTMLResponse:
    view = api.get_side_by_side(chosen, user, db)
    measures = {
        measure.key: measure
        for number, side in enumerate(view.sides)
        for measure in leading_measures(
            TASKS[side.experiment.task], side.measure, [run for run in view.runs if run.side == number]
        )[:2]
    }
    return render(
        request,
        "history/side_by_side.html",
        view=view,
        chosen=chosen,
        shown=measures.values(),
        measures={key: each for task in TASKS.values() for key, each in task.measures.items()},
    )


@router.get("/datasets/{id}/tried")
def tried(request: Request, dataset: ViewableDataset, db: Db) -> HTMLResponse:
    return render(request, "history/tried.html", dataset=dataset, tried=api.get_tried(dataset, db))


@router.get("/shared/{token}")
def shared_report(token: str, db: Db) -> Response:
    response = report_reply(service.shared_experiment(db, token), inline=True, with_note=False)
    response.headers["X-Robots-Tag"] = "noindex"
    return response


def _remarks(db: Session, user_id: int, experiment_id: int) -> dict[str, Any]:
    experiment, everything = db.get_one(Experiment, experiment_id), Pager(limit=1000)
    return {
        "role": db.get_one(Membership, (user_id, experiment.project_id)).role,
        "comments": remarks_api.list_comments(experiment, everything, db).items[::-1],
        "shares": remarks_api.list_shares(experiment, everything, db).items,
    }


# For our slots on the Experiment page.
environment().globals |= {"described": listing.described, "remarks_on": _remarks}
