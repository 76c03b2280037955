from collections.abc import Sequence
from typing import Any

from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse

from intan import catalogue
from intan.catalogue.entry import Role
from intan.evaluation.plan import PLAN_PARAMETERS, TaskName
from intan.evaluation.sizing import TIME_BUDGET
from intan.i18n import _
from intan.messages import Message
from intan.results.analyses import field_of
from intan.tasks import TASKS
from intan_app.core.web.dependencies import Db
from intan_app.core.web.schemas import Pager
from intan_app.core.web.templating import render
from intan_app.team.accounts.identity import CurrentUser
from intan_app.team.accounts.models import User
from intan_app.views.compare.api import get_advice
from intan_app.work.datasets.api import EditableDataset, list_datasets
from intan_app.work.datasets.models import Dataset
from intan_app.work.datasets.service import profile_of
from intan_app.work.experiments.api import EditableExperiment
from intan_app.work.experiments.models import Experiment
from intan_app.work.experiments.requests import repeating
from intan_app.work.methods.api import MethodView
from intan_app.work.own_algorithms import access as own_algorithms

router = APIRouter()


@router.get("/datasets/{id}/compare")
def compare(
    request: Request, dataset: EditableDataset, user: CurrentUser, db: Db, task: TaskName | None = None
) -> HTMLResponse:
    return _form(request, db, user, dataset, task)


@router.get("/experiments/{id}/change")
def repeat_with_changes(
    request: Request, experiment: EditableExperiment, user: CurrentUser, db: Db
) -> HTMLResponse:
    start = repeating(experiment).model_dump(exclude_defaults=True)
    start["name"] = experiment.name
    dataset, task = experiment.comparisons[0].dataset, experiment.task
    if all(profile_of(each.dataset).shape.pixels for each in experiment.comparisons):
        for candidate in start["candidates"]:  # That was the pixels' default, and no method's own setting.
            if candidate.get("scaling") == "none":
                del candidate["scaling"]
    used = {each.key: each.title for candidate in experiment.candidates for each in candidate.own_algorithms}
    offered = {each.key for each in own_algorithms.algorithms(db, dataset.project_id)}
    left_out = [title for key, title in used.items() if key not in offered]
    return _form(request, db, user, dataset, task, start=start, left_out=left_out, used=experiment.tables)


@router.get("/experiments/{id}/add")
def add_method(request: Request, experiment: EditableExperiment, user: CurrentUser, db: Db) -> HTMLResponse:
    return _form(request, db, user, experiment.comparisons[0].dataset, experiment.task, adding_to=experiment)


def _form(
    request: Request,
    db: Db,
    user: User,
    dataset: Dataset,
    task: TaskName | None,
    start: dict[str, Any] | None = None,
    adding_to: Experiment | None = None,
    left_out: list[Message] | None = None,
    used: Sequence[Dataset] = (),
) -> HTMLResponse:
    advice = get_advice(dataset, db, user, task)
    siblings = list_datasets(dataset.project, user, Pager(limit=500), db).items
    names = {each.id: each.name for each in siblings if each.status == "done"}
    for older in (each for each in used if each.id not in names):
        names[older.id] = _("{name}, version {version}", name=older.name, version=older.version)
    return render(
        request,
        "compare/compare.html",
        start=start,
        adding_to=adding_to,
        left_out=left_out,
        project=dataset.project,
        dataset=dataset,
        profile=profile_of(dataset),
        other_tables=[{"id": id, "name": name} for id, name in names.items() if id != dataset.id],
        advice=advice,
        tasks=TASKS.values(),
        task=TASKS[advice.task],
        plan_fields=[field_of(parameter) for parameter in (*PLAN_PARAMETERS, TIME_BUDGET)],
        newest_versions=own_algorithms.newest_keys(db, dataset.project_id),
        steps={
            "imputer": _methods(db, dataset, "imputation"),
            "selector": _methods(db, dataset, "selection"),
        },
    )


def _methods(db: Db, dataset: Dataset, role: Role) -> Sequence[MethodView]:
    own = own_algorithms.entries(db, dataset.project_id, role)
    return [MethodView.of(entry) for entry in (*catalogue.entries(role), *own)]
