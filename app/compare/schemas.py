from typing import Self

from pydantic import BaseModel

from algorithms.evaluation.advice import Advice
from algorithms.evaluation.plan import TaskName
from app.i18n import _, say
from app.methods.schemas import MethodView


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
