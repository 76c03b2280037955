from typing import Annotated, Any

from fastapi import APIRouter, Depends, Request
from pydantic import BaseModel

from intan.evaluation.plan import Candidate
from intan.i18n import _
from intan.methods.explanations import Explanation
from intan_app.core.errors import NotFound
from intan_app.core.web.dependencies import Db, Wait, wait_until_ended
from intan_app.work.experiments.api import TabBrief, TabView, ViewableRun
from intan_app.work.experiments.context import Context
from intan_app.work.experiments.schemas import ResultView
from intan_app.work.runs.context import RunContext, tabs_of

router = APIRouter(tags=["Runs"])


def _context(run: ViewableRun, request: Request, db: Db) -> RunContext:
    return RunContext(Context(db, run.comparison, request.query_params), run)


InView = Annotated[RunContext, Depends(_context)]


class RunView(ResultView):
    experiment_id: int
    candidate: Candidate
    provenance: dict[str, Any] | None  # What it takes to get the same result again.
    tabs: list[TabBrief]


class ExplanationsView(BaseModel):
    terms: list[str]  # What feature numbers stand for: the features, then the indicators of their levels.
    classes: list[str]
    explanations: list[Explanation]


@router.get("/runs/{id}")
def get_run(context: InView, wait: Wait = 0) -> RunView:
    run = context.run
    wait_until_ended(context.comparison.db, run, wait)
    return RunView(
        **dict(ResultView.of(run)),
        experiment_id=run.experiment.id,
        candidate=run.candidate,
        provenance=run.provenance,
        tabs=[TabBrief(key=tab.key, title=_(tab.title)) for tab in tabs_of(context)],
    )


@router.get("/runs/{id}/tabs/{key}")
def get_run_tab(context: InView, key: str) -> TabView:
    """A tab's charts and tables. The name of each of its `choice` panels is a further query parameter."""
    for tab in tabs_of(context):
        if tab.key == key:
            return TabView(key=key, title=_(tab.title), panels=list(tab.build(context)))
    raise NotFound


@router.get("/runs/{id}/explanations")
def get_explanations(context: InView) -> ExplanationsView:
    """All that the method said of itself, unabridged. Rows, terms, classes and clusters count from 0."""
    classes = list(context.table.profile.classes)
    return ExplanationsView(
        terms=context.term_names, classes=classes, explanations=context.run.explanations or []
    )
