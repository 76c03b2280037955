from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse

from intan_app.core.web.templating import render
from intan_app.work.experiments.context import run_colour
from intan_app.work.experiments.overview import leading_measures
from intan_app.work.experiments.schemas import ComparisonView
from intan_app.work.runs import api

router = APIRouter()


@router.get("/runs/{id}")
def run(request: Request, context: api.InView, tab: str = "") -> HTMLResponse:
    view, experiment = api.get_run(context), context.run.experiment
    table, keys = ComparisonView.of(context.run.comparison), [brief.key for brief in view.tabs]
    return render(
        request,
        "runs/run.html",
        project=experiment.project,
        experiment=experiment,
        table=table,
        run=view,
        colour=run_colour(context.run),
        measures=leading_measures(experiment.task, table.measure, [view]),
        tab=api.get_run_tab(context, tab if tab in keys else keys[0]) if keys else None,
    )
