from typing import Annotated

from fastapi import APIRouter
from pydantic import BaseModel

from intan.i18n import _, say
from intan.notation import duration
from intan.results.schemas import ExperimentView
from intan_app.core.web.dependencies import Db, Wait, wait_until_ended
from intan_app.team.accounts.identity import CurrentUser
from intan_app.team.projects.access import member_access
from intan_app.team.projects.receipts import Once
from intan_app.team.projects.service import load
from intan_app.work.datasets.models import Dataset
from intan_app.work.experiments import service
from intan_app.work.experiments.models import Experiment, Run
from intan_app.work.experiments.requests import ExperimentChange, NewCandidate, NewExperiment
from intan_app.work.experiments.snapshots import snapshot_of

router = APIRouter(tags=["Experiments"])

SUMMARY_WAIT = 5

ViewableExperiment = Annotated[Experiment, member_access(Experiment, "viewer")]
EditableExperiment = Annotated[Experiment, member_access(Experiment, "editor")]
ViewableRun = Annotated[Run, member_access(Run, "viewer")]
EditableRun = Annotated[Run, member_access(Run, "editor")]


@router.post("/experiments", status_code=201)
def create_experiment(
    body: NewExperiment, user: CurrentUser, db: Db, once: Once, wait: Wait = 0
) -> ExperimentView:
    """Compare methods on one table or several."""
    return get_experiment(once(Experiment, lambda: started(body, user, db)), db, wait)


def started(body: NewExperiment, user: CurrentUser, db: Db) -> Experiment:
    datasets, tests = _tables(body, user, db)
    candidates = [new.candidate() for new in body.candidates]
    return service.create(db, user.id, datasets, body.plan(), candidates, body.name, tests, body.wishes())


class Estimate(BaseModel):
    seconds: float
    repeats: int
    methods: list[str]
    text: str


@router.post("/estimates")
def estimate_experiment(body: NewExperiment, user: CurrentUser, db: Db) -> Estimate:
    """Learn what a comparison would run, and how long it would take. Nothing is started."""
    datasets, tests = _tables(body, user, db)
    candidates = [new.candidate() for new in body.candidates]
    found = service.planned(db, user.id, datasets, body.plan(), candidates, tests, body.wishes())
    wait = _("Estimated time: {time}.", time=duration(max(round(found.seconds), 1)))
    return Estimate(
        seconds=found.seconds,
        repeats=found.plan.repeats,
        methods=[say(each.title) for each in found.candidates],
        text=" ".join([wait, *map(say, found.notices)]),
    )


def _tables(body: NewExperiment, user: CurrentUser, db: Db) -> tuple[list[Dataset], dict[int, Dataset]]:
    datasets = [load(db, user, Dataset, id, "editor") for id in dict.fromkeys(body.dataset_ids)]
    return datasets, {id: load(db, user, Dataset, test_id) for id, test_id in body.test_ids().items()}


@router.get("/experiments/{id}")
def get_experiment(experiment: ViewableExperiment, db: Db, wait: Wait = 0) -> ExperimentView:
    """Get an experiment's progress, scores and verdict."""
    wait_until_ended(db, experiment, wait)
    return ExperimentView.of(snapshot_of(db, experiment))


@router.patch("/experiments/{id}")
def change_experiment(experiment: EditableExperiment, body: ExperimentChange, db: Db) -> ExperimentView:
    """Change an experiment's name or note."""
    body.apply(experiment)
    return get_experiment(experiment, db)


@router.post("/experiments/{id}/candidates", status_code=202)
def add_candidate(
    experiment: EditableExperiment, body: NewCandidate, user: CurrentUser, db: Db, wait: Wait = 0
) -> ExperimentView:
    """Add a method, on the same splits. Nothing that has finished is refitted."""
    service.add_candidate(db, experiment, body.candidate(), user.id)
    return get_experiment(experiment, db, wait)


@router.post("/experiments/{id}/cancel")
def cancel_experiment(experiment: EditableExperiment, db: Db, wait: Wait = SUMMARY_WAIT) -> ExperimentView:
    """Stop the unfinished runs. If a method has finished, the experiment ends `done`, with a verdict."""
    service.cancel(db, experiment)
    return get_experiment(experiment, db, wait)


@router.post("/experiments/{id}/retry", status_code=202)
def retry_experiment(
    experiment: EditableExperiment, user: CurrentUser, db: Db, wait: Wait = 0
) -> ExperimentView:
    """Do again whatever was cancelled or failed, on the same splits."""
    service.retry(db, experiment, user.id)
    return get_experiment(experiment, db, wait)
