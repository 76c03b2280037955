from collections.abc import Iterator
from datetime import datetime
from typing import Annotated, Any, Self

from pydantic import BaseModel, Field, ValidatorFunctionWrapHandler, WrapValidator
from sqlalchemy.orm import Session

from intan.evaluation.plan import Decision
from intan.evaluation.results import library_versions
from intan.i18n import MessageView, say
from intan_app.core.jobs.models import Status
from intan_app.core.web.schemas import Body, JobView
from intan_app.work.datasets.service import profile_of
from intan_app.work.models import service
from intan_app.work.models.models import Model, Prediction

LOADING = """import pandas as pd
import skops.io

model = skops.io.load("model.skops", trusted={types})
print(model.predict(pd.read_csv("new_rows.csv", na_values={gaps})))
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


class ModelView(BaseModel):
    id: int
    run_id: int
    label: str
    status: Status
    error: MessageView | None
    version: int
    decision: Decision
    rule: list[MessageView] = Field(
        description="How it chooses its answer, with the threshold that it learnt."
    )
    notices: list[MessageView]
    built_with: dict[str, Any] | None
    python: str | None = Field(description="Lines that load the downloaded file, where IntAn is installed.")

    @classmethod
    def of(cls, model: Model) -> Self:
        downloadable = model.fitted_id and not model.run.candidate.own_algorithms
        gaps = profile_of(model.run.comparison.dataset).options.gap_words
        # After an upgrade the file is built anew when downloaded, so its types are not known yet.
        known = (model.built_with or {}).get("intan") == library_versions()["intan"]
        types = model.types if known else 'skops.io.get_untrusted_types(file="model.skops")'
        return cls(
            id=model.id,
            run_id=model.run_id,
            label=say(model.run.candidate.title),
            status=model.status,
            error=MessageView.maybe(model.job.error),
            version=model.version,
            decision=model.decision or model.run.experiment.plan.decision,
            rule=MessageView.each(model.rule or ()),
            notices=MessageView.each(
                [service.MODEL_CHANGED(version=model.version)] if model.version > 1 else []
            ),
            built_with=model.built_with,
            python=LOADING.format(types=types, gaps=gaps) if downloadable else None,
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
    view = PredictionView(
        **dict(PredictionBrief.of(prediction)), notices=MessageView.each(prediction.notices)
    )
    if view.status != "done":
        return view, iter(())
    answers = service.answers(db, prediction)
    view.total = len(answers)
    return view, answers.records(slice(offset, offset + limit))
