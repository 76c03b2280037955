from fastapi import APIRouter

from algorithms.evaluation.advice import advise, proposed_task
from algorithms.evaluation.plan import TaskName
from app.compare.schemas import AdviceView, AdvisedMethod
from app.datasets.api import ViewableDataset
from app.datasets.service import profile_of

router = APIRouter(tags=["Experiments"])


@router.get("/datasets/{id}/advice")
def get_advice(dataset: ViewableDataset, task: TaskName | None = None) -> AdviceView:
    """The task proposed for the table, and which methods suit it, and why."""
    shape = profile_of(dataset).shape
    task = task or proposed_task(shape)
    return AdviceView(task=task, methods=[AdvisedMethod.of(advice) for advice in advise(task, shape)])
