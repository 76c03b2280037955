from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse

from intan_app.core.web.templating import render
from intan_app.work.experiments import api
from intan_app.work.experiments.overview import Overview
from intan_app.work.experiments.schemas import ExperimentView, repeating

router = APIRouter()


@router.get("/experiments/{id}")
def experiment(request: Request, context: api.InView, tab: str = "") -> HTMLResponse:
    tabs = api.list_tabs(context).items
    keys = [brief.key for brief in tabs]
    return render(
        request,
        "experiments/experiment.html",
        project=context.experiment.project,
        experiment=ExperimentView.of(context.experiment),
        overview=Overview.of(context),
        tabs=tabs,
        tab=api.get_tab(context, tab if tab in keys else keys[0]) if keys else None,
        repeat=repeating(context.experiment).model_dump(exclude_defaults=True),
    )
