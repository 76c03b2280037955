from typing import Self

from pydantic import BaseModel

from intan.evaluation.plan import TaskName
from intan.evaluation.task import Advice
from intan.i18n import _, say
from intan_app.work.methods.schemas import MethodView


class AdvisedMethod(BaseModel):
    method: MethodView
    recommended: bool
    reason: str | None
    objection: str | None

    @classmethod
    def of(cls, advice: Advice) -> Self:
        return cls(
            method=MethodView.of(advice.entry),
            recommended=advice.reason is not None,
            reason=_(advice.reason) if advice.reason else None,
            objection=say(advice.objection) if advice.objection else None,
        )


class AdviceView(BaseModel):
    task: TaskName
    methods: list[AdvisedMethod]
