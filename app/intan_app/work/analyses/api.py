from typing import Annotated, Any

from fastapi import APIRouter

from intan.results.analyses import AnalysisView
from intan_app.core.errors import NotFound
from intan_app.core.web.dependencies import Db, Id, Wait, wait_until_ended
from intan_app.core.web.schemas import Body
from intan_app.team.accounts.identity import CurrentUser
from intan_app.team.projects.access import member_access
from intan_app.team.projects.receipts import Once
from intan_app.work.analyses import service
from intan_app.work.analyses.models import Analysis
from intan_app.work.experiments.api import EditableExperiment

router = APIRouter(tags=["Analyses"])


class NewAnalysis(Body, example={"kind": "permutation"}):
    kind: str
    dataset_id: Id | None = None  # The experiment's first table by default.
    run_id: Id | None = None  # For a kind that looks at one run.
    params: dict[str, Any] = {}


@router.post("/experiments/{id}/analyses", status_code=201)
def start_analysis(
    experiment: EditableExperiment, body: NewAnalysis, user: CurrentUser, db: Db, once: Once, wait: Wait = 0
) -> AnalysisView:
    """Start a further analysis of an experiment or of one run. Their tabs offer the kinds."""
    run = next((run for run in experiment.runs if run.id == body.run_id), None)
    if body.run_id and run is None:
        raise NotFound
    context = service.context_of(db, experiment, run.comparison.dataset_id if run else body.dataset_id)
    started = once(Analysis, lambda: service.start(db, context, body.run_id, body.kind, body.params, user.id))
    return get_analysis(started, db, wait)


@router.get("/analyses/{id}")
def get_analysis(
    analysis: Annotated[Analysis, member_access(Analysis, "viewer")], db: Db, wait: Wait = 0
) -> AnalysisView:
    """Get an analysis's progress, and then its charts and tables."""
    wait_until_ended(db, analysis, wait)
    context = service.context_of(db, analysis.comparison.experiment, analysis.comparison.dataset_id)
    return AnalysisView.of(context, service.shown(db, analysis))


@router.post("/analyses/{id}/cancel")
def cancel_analysis(analysis: Annotated[Analysis, member_access(Analysis, "editor")], db: Db) -> AnalysisView:
    """Stop an analysis."""
    service.cancel(db, analysis)
    return get_analysis(analysis, db)
