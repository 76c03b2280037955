from fastapi import APIRouter

from intan.evaluation.plan import TaskName
from intan.evaluation.task import Advice
from intan.tasks import TASKS, proposed_task
from intan_app.core.web.dependencies import Db
from intan_app.team.accounts.identity import CurrentUser
from intan_app.views.compare.schemas import AdviceView, AdvisedMethod
from intan_app.work.datasets.api import ViewableDataset
from intan_app.work.datasets.service import profile_of
from intan_app.work.own_algorithms import access as uploads

router = APIRouter(tags=["Experiments"])


@router.get("/datasets/{id}/advice")
def get_advice(
    dataset: ViewableDataset, db: Db, user: CurrentUser, task: TaskName | None = None
) -> AdviceView:
    """The task proposed for the table, and which methods suit it, and why."""
    shape = profile_of(dataset).shape
    task = task or proposed_task(shape).name
    barred = uploads.obstacle(db, user.id)
    own = [Advice(entry, None, barred) for entry in uploads.entries(db, dataset.project_id, task)]
    return AdviceView(
        task=task, methods=[AdvisedMethod.of(advice) for advice in (*TASKS[task].advise(shape), *own)]
    )
