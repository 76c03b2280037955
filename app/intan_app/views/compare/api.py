from typing import Self

from fastapi import APIRouter
from pydantic import BaseModel

from intan.evaluation.plan import TaskName
from intan.evaluation.task import Advice
from intan.i18n import _, say
from intan.notation import duration
from intan.tasks import TASKS, proposed_task
from intan_app.core.web.dependencies import Db
from intan_app.team.accounts.identity import CurrentUser
from intan_app.work.datasets.api import ViewableDataset
from intan_app.work.datasets.service import profile_of
from intan_app.work.methods.api import MethodView
from intan_app.work.own_algorithms import access as own_algorithms

router = APIRouter(tags=["Experiments"])


class AdvisedMethod(BaseModel):
    method: MethodView
    recommended: bool
    reason: str | None
    objection: str | None

    @classmethod
    def of(cls, advice: Advice) -> Self:
        reason = _(advice.reason) if advice.reason else None
        if advice.too_slow:
            time = duration(round(advice.too_slow))
            reason = _(
                "Not ticked, as it is slow on this table. Estimated processor time: {time}.", time=time
            )
        return cls(
            method=MethodView.of(advice.entry),
            recommended=advice.reason is not None,
            reason=reason,
            objection=say(advice.objection) if advice.objection else None,
        )


class AdviceView(BaseModel):
    task: TaskName
    methods: list[AdvisedMethod]


@router.get("/datasets/{id}/advice")
def get_advice(
    dataset: ViewableDataset, db: Db, user: CurrentUser, task: TaskName | None = None
) -> AdviceView:
    """Get the task proposed for a table, and which methods suit it, and why."""
    shape = profile_of(dataset).shape
    task = task or proposed_task(shape).name
    barred = own_algorithms.obstacle(db, user.id)
    own = [Advice(entry, None, barred) for entry in own_algorithms.entries(db, dataset.project_id, task)]
    return AdviceView(
        task=task, methods=[AdvisedMethod.of(advice) for advice in (*TASKS[task].advise(shape), *own)]
    )
