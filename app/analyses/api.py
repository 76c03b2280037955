from typing import Annotated, Any

from fastapi import APIRouter
from pydantic import BaseModel

from app.accounts.identity import CurrentUser
from app.analyses import service
from app.analyses.display import outcome_panels
from app.analyses.models import Analysis
from app.errors import NotFound
from app.experiments.api import EditableExperiment
from app.experiments.context import Context
from app.jobs.models import Status
from app.message_view import MessageView
from app.projects.access import member_access
from app.web.dependencies import Db, Id, Wait, wait_until_ended
from app.web.panels import Panel
from app.web.schemas import Body

router = APIRouter(tags=["Analyses"])


class NewAnalysis(Body):
    kind: str
    dataset_id: Id | None = None  # The experiment's first table by default.
    run_id: Id | None = None  # For a kind that looks at one run.
    params: dict[str, Any] = {}


class AnalysisView(BaseModel):
    id: int
    kind: str
    params: dict[str, Any]
    status: Status
    error: MessageView | None
    results: list[Any]  # One for each part, once all are done.
    panels: list[Panel]


@router.post("/experiments/{id}/analyses", status_code=201)
def start_analysis(
    experiment: EditableExperiment, body: NewAnalysis, user: CurrentUser, db: Db, wait: Wait = 0
) -> AnalysisView:
    run = next((run for run in experiment.runs if run.id == body.run_id), None)
    if body.run_id and run is None:
        raise NotFound
    context = Context.of(db, experiment, run.comparison.dataset_id if run else body.dataset_id, {})
    return get_analysis(service.start(context, run, body.kind, body.params, user.id), db, wait)


@router.get("/analyses/{id}")
def get_analysis(
    analysis: Annotated[Analysis, member_access(Analysis, "viewer")], db: Db, wait: Wait = 0
) -> AnalysisView:
    wait_until_ended(db, analysis, wait)
    return AnalysisView(
        id=analysis.id,
        kind=analysis.kind,
        params=analysis.params,
        status=analysis.status,
        error=MessageView.maybe(analysis.error),
        results=[part.result for part in analysis.parts] if analysis.status == "done" else [],
        panels=outcome_panels(Context(db, analysis.comparison, {}), analysis),
    )


@router.post("/analyses/{id}/cancel")
def cancel_analysis(analysis: Annotated[Analysis, member_access(Analysis, "editor")], db: Db) -> AnalysisView:
    service.cancel(db, analysis)
    return get_analysis(analysis, db)
