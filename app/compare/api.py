from fastapi import APIRouter

from algorithms.evaluation.advice import Advice, advise, proposed_task
from algorithms.evaluation.plan import TaskName
from app.accounts.identity import CurrentUser
from app.compare.schemas import AdviceView, AdvisedMethod
from app.datasets.api import ViewableDataset
from app.datasets.service import profile_of
from app.uploads import access as uploads
from app.web.dependencies import Db

router = APIRouter(tags=["Experiments"])


@router.get("/datasets/{id}/advice")
def get_advice(
    dataset: ViewableDataset, db: Db, user: CurrentUser, task: TaskName | None = None
) -> AdviceView:
    """The task proposed for the table, and which methods suit it, and why."""
    shape = profile_of(dataset).shape
    task = task or proposed_task(shape)
    barred = uploads.obstacle(db, user.id)
    own = [Advice(entry, None, barred) for entry in uploads.entries(db, dataset.project_id, task)]
    return AdviceView(
        task=task, methods=[AdvisedMethod.of(advice) for advice in (*advise(task, shape), *own)]
    )
