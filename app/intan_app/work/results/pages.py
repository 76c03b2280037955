from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse

from intan.results import across_tables
from intan.results.context import run_colour
from intan.results.overview import Overview, facts_of, leading_measures
from intan.results.schemas import ComparisonView, ExperimentView
from intan.results.views import views_of
from intan_app.core.web.dependencies import Db
from intan_app.core.web.templating import render
from intan_app.work.experiments.api import ViewableExperiment, ViewableRun
from intan_app.work.experiments.requests import repeating
from intan_app.work.results import api

router = APIRouter()


@router.get("/experiments/{id}")
def experiment(
    request: Request, stored: ViewableExperiment, context: api.InView, tab: str = ""
) -> HTMLResponse:
    tabs = api.list_tabs(context).items
    keys, ranks = [brief.key for brief in tabs], across_tables.diagram(context)
    if shown := api.get_tab(context, tab if tab in keys else keys[0]) if keys else None:
        shown.panels = [panel for panel in shown.panels if panel != ranks]
    return render(
        request,
        "results/experiment.html",
        project=stored.project,
        experiment=ExperimentView.of(context.experiment),
        task=context.task,
        sheets=["scores", *views_of(context.task).sheets],
        overview=Overview.of(context),
        ranks=ranks,
        recommended=context.experiment.recommended,
        tabs=tabs,
        tab=shown,
        repeat=repeating(stored).model_dump(exclude_defaults=True),
    )


@router.get("/runs/{id}")
def run(request: Request, stored: ViewableRun, context: api.RunInView, db: Db, tab: str = "") -> HTMLResponse:
    view, task = api.get_run(stored, request, db), context.comparison.task
    table = ComparisonView.of(context.comparison.comparison, stored.experiment.plan)
    keys = [brief.key for brief in view.tabs]
    return render(
        request,
        "results/run.html",
        project=stored.experiment.project,
        experiment=stored.experiment,
        table=table,
        run=view,
        colour=run_colour(context.run),
        measures=leading_measures(task, table.measure, [view]),
        facts=facts_of(task, [view]),
        no_model=task.no_model(stored.candidate),
        tab=api.get_run_tab(context, tab if tab in keys else keys[0]) if keys else None,
    )
