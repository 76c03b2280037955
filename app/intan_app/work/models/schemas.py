from collections.abc import Iterator
from datetime import datetime
from typing import Annotated, Any, Self

from pydantic import Field, ValidatorFunctionWrapHandler, WrapValidator
from sqlalchemy.orm import Session

from intan.evaluation.plan import Decision
from intan.i18n import MessageView, say
from intan_app.core.web.schemas import Body, JobView
from intan_app.work.models import service
from intan_app.work.models.models import Model, Prediction

LOADING = """import intan

model = intan.load_model("model.skops")
print(model.answers("new_rows.csv"))
"""


class NewModel(Body, example={"decision": {"sensitivity": 0.9}}):
    decision: Decision = Field(None, description="As in a plan. By default, the experiment's.")


def _checked_in_place(given: Any, check: ValidatorFunctionWrapHandler) -> Any:
    """A checked copy would double the memory, and leave the original where the route cannot free it."""
    check(given)
    return given


Row = Annotated[dict[str, float | int | str | bool | None], WrapValidator(_checked_in_place)]


class NewObjects(Body, example={"rows": [{"age": 54, "sex": "female"}]}):
    rows: Annotated[list[Row], Field(min_length=1), WrapValidator(_checked_in_place)]


class ModelView(JobView):
    run_id: int
    label: str
    version: int
    decision: Decision
    rule: list[MessageView] = Field(
        description="How it chooses its answer, with the threshold that it learnt."
    )
    notices: list[MessageView]
    built_with: dict[str, Any] | None
    python: str | None = Field(description="Lines that load the downloaded file, where IntAn is installed.")

    @classmethod
    def of(cls, model: Model, /, **_more: object) -> Self:
        downloadable = model.fitted_id and not model.run.candidate.own_algorithms
        changed = [service.MODEL_CHANGED(version=model.version)] if model.version > 1 else []
        return super().of(
            model,
            label=say(model.run.candidate.title),
            decision=model.decision or model.run.experiment.plan.decision,
            rule=MessageView.each(model.rule or ()),
            notices=MessageView.each(changed),
            python=LOADING if downloadable else None,
        )


class PredictionBrief(JobView):
    model_id: int
    model_version: int | None
    filename: str | None
    created_at: datetime


class PredictionView(PredictionBrief):
    notices: list[MessageView]
    total: int = 0
    rows: list[dict[str, int | float | str | dict[str, float] | list[MessageView] | None]] = Field(
        [],
        description="Each has `id`; `class`, `reliability` and `probabilities`, or `value` with its 90% "
        "interval from `low` to `high`, or `cluster` and `confidence`; `warnings`, with any of which the "
        "figures of certainty are null; `name` if the rows came with one beside the id; for a stolp method "
        "`own_stolp` and `rival_stolp`; for the FRiS regressor `based_on`; with a group column `group` and, "
        "if a group has one class, `group_class` and `group_agreement`; and `given_class` or `given_value` "
        "if the rows came with a target.",
    )


def prediction_view(
    db: Session, prediction: Prediction, offset: int, limit: int
) -> tuple[PredictionView, Iterator[dict[str, Any]]]:
    """The view without its rows, and those one by one, since there may be very many."""
    view = PredictionView.of(prediction, notices=MessageView.each(prediction.notices))
    if view.status != "done":
        return view, iter(())
    table = service.prediction_table(db, prediction)
    view.total = len(table)
    return view, table.records(slice(offset, offset + limit))
