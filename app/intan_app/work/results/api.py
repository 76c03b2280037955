from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Path, Request
from pydantic import BaseModel, Field, StringConstraints

from intan.evaluation.plan import Candidate
from intan.i18n import _
from intan.messages import Refusal, phrase
from intan.methods.explanations import Explanation
from intan.results.context import Context
from intan.results.panels import Panel
from intan.results.run_context import RunContext
from intan.results.schemas import ResultView
from intan.results.views import Tab, run_in_view, run_tabs_of, tabs_of
from intan.tasks import TASKS
from intan_app.core.errors import NotFound
from intan_app.core.web.dependencies import Db, Id, Wait, wait_until_ended
from intan_app.core.web.schemas import Body, Listing
from intan_app.work.analyses.service import context_of
from intan_app.work.experiments.api import EditableRun, ViewableExperiment, ViewableRun
from intan_app.work.experiments.snapshots import result_view

router = APIRouter()

NO_SUCH_CLUSTER = phrase("no_such_cluster", "This run has no cluster {number}.")


def _context(
    experiment: ViewableExperiment, request: Request, db: Db, dataset_id: Id | None = None
) -> Context:
    return replace(context_of(db, experiment, dataset_id), query=request.query_params)


def _run_context(run: ViewableRun, request: Request, db: Db) -> RunContext:
    return run_in_view(_context(run.experiment, request, db, run.comparison.dataset_id), run.id)


InView = Annotated[Context, Depends(_context)]
RunInView = Annotated[RunContext, Depends(_run_context)]


class TabBrief(BaseModel):
    key: str
    title: str


class TabView(TabBrief):
    panels: list[Panel]


class RunView(ResultView):
    experiment_id: int
    candidate: Candidate
    provenance: dict[str, Any] | None  # What it takes to get the same result again.
    cluster_names: dict[int, str]
    tabs: list[TabBrief]


class ClusterNames(Body, example={"names": {"1": "Regulars"}}):
    names: dict[int, Annotated[str, StringConstraints(strip_whitespace=True, max_length=100)]] = Field(
        {}, description="By cluster number, from 1. A cluster that is left out or empty loses its name."
    )


class ExplanationsView(BaseModel):
    terms: list[str]  # What feature numbers stand for: the features, then the indicators of their levels.
    classes: list[str]
    explanations: list[Explanation]


def _briefs(tabs: Sequence[Tab[Any]]) -> list[TabBrief]:
    return [TabBrief(key=tab.key, title=_(tab.title)) for tab in tabs]


def _built(tabs: Sequence[Tab[Any]], key: str, context: Context | RunContext) -> TabView:
    for tab in tabs:
        if tab.key == key:
            return TabView(key=key, title=_(tab.title), panels=list(tab.build(context)))
    raise NotFound


@router.get("/experiments/{id}/tabs", tags=["Experiments"])
def list_tabs(context: InView) -> Listing[TabBrief]:
    """List the tabs that an experiment has."""
    return Listing(items=_briefs(tabs_of(context)))


@router.get("/experiments/{id}/tabs/{key}", tags=["Experiments"])
def get_tab(context: InView, key: Annotated[str, Path(examples=["confusion"])]) -> TabView:
    """Get a tab's charts and tables. Each `choice` or `slider` panel names a further query parameter."""
    return _built(tabs_of(context), key, context)


@router.get("/runs/{id}", tags=["Runs"])
def get_run(run: ViewableRun, request: Request, db: Db, wait: Wait = 0) -> RunView:
    """Get one method's scores on one table, with its settings and tabs."""
    wait_until_ended(db, run, wait)
    return RunView(
        **dict(result_view(run)),
        experiment_id=run.experiment.id,
        candidate=run.candidate,
        provenance=run.provenance,
        cluster_names=run.cluster_names or {},
        tabs=_briefs(run_tabs_of(_run_context(run, request, db))),
    )


@router.post("/runs/{id}/cluster-names", tags=["Runs"])
def name_clusters(run: EditableRun, body: ClusterNames, request: Request, db: Db) -> RunView:
    """Name a run's clusters. The names go into its charts, its exports and its model's predictions."""
    makes_clusters = TASKS[run.experiment.task].estimator_type == "clusterer"
    count = (run.summary.model_size or 0) if makes_clusters and run.summary else 0
    if unknown := [number for number in body.names if not 1 <= number <= count]:
        raise Refusal(NO_SUCH_CLUSTER(number=str(unknown[0])), "names")
    run.cluster_names = {number: name for number, name in body.names.items() if name}
    return get_run(run, request, db)


@router.get("/runs/{id}/tabs/{key}", tags=["Runs"])
def get_run_tab(context: RunInView, key: Annotated[str, Path(examples=["objects"])]) -> TabView:
    """Get a tab's charts and tables. Each `choice` or `slider` panel names a further query parameter."""
    return _built(run_tabs_of(context), key, context)


@router.get("/runs/{id}/explanations", tags=["Runs"])
def get_explanations(context: RunInView) -> ExplanationsView:
    """Get all that the method said of itself. Rows, terms, classes and clusters count from 0."""
    classes, explanations = list(context.table.profile.classes), list(context.run.load_explanations())
    return ExplanationsView(terms=context.term_names, classes=classes, explanations=explanations)
