"""Regression as a task: its measures, what it declares, and the plans that it refuses.

A run's arrays, beside those of ``evaluation.folds`` and ``evaluation.intervals``:

``predicted``               repeats × rows, the value given while the row was held out, or NaN
``behind``, ``shares``      rows × 3, the training rows that weighed most in the first repeat's answers

The splits keep the target as ``truth``.
"""

from dataclasses import dataclass, replace

import numpy as np

from intan.data import UNLABELLED, Data, MetaFeatures, as_numbers
from intan.evaluation.plan import PROTOCOLS, Candidate, Plan
from intan.evaluation.results import Measure, Optimism, Pairwise, by_key
from intan.evaluation.splits import check_protocol
from intan.evaluation.task import Task
from intan.messages import N_, Refusal, phrase
from intan.tasks.regression.wording import REWORDING

FEWEST_ROWS = 6

MEASURES = by_key(
    Measure(
        key="r2",
        title=N_("R²"),
        help=N_("The share of the target's variance that is explained: 1 is perfect, 0 or less is guessing."),
        low=-np.inf,
        guessing=0.0,
    ),
    Measure(
        key="rmse",
        code="target_rmse",
        title=N_("RMSE"),
        help=N_(
            "The root mean square error, in the target's units. Lower is better; large misses cost most."
        ),
        higher_is_better=False,
        high=None,
        in_units=True,
    ),
    Measure(
        key="mae",
        code="target_mae",
        title=N_("MAE"),
        help=N_("The mean absolute error, in the target's units. A few large misses sway it less."),
        higher_is_better=False,
        high=None,
        in_units=True,
    ),
)

NO_TARGET = phrase("no_numeric_target", "The table has no target. Mark the column of numbers to predict.")
NOT_NUMBERS = phrase(
    "target_not_numbers", "The target holds words, not numbers. Choose classification, or another target."
)
TOO_FEW_VALUES = phrase(
    "too_few_values", "Regression needs at least {limit} rows with a target; this table has {rows}."
)
CONSTANT_TARGET = phrase(
    "constant_target", "The target has the same value in every row, so there is nothing to predict."
)
NO_POSITIVE = phrase("no_positive_for_numbers", "A positive class applies only to classification.")


@dataclass(frozen=True)
class Findings:
    """``Conclusion.findings["regression"]``."""

    pairwise: Pairwise | None
    optimism: Optimism | None


class Regression(Task):
    name = "regression"
    title = N_("Regression")
    description = N_(
        "Each method learns to predict a number from some rows and is tested on the others. "
        "Always answering with the mean is included as the score to beat."
    )
    views = "intan.tasks.regression.views:VIEWS"
    measures = MEASURES
    estimator_type = "regressor"
    numeric = True
    rewording = REWORDING
    baseline = Candidate("mean", task="regression")
    protocols = tuple(PROTOCOLS)
    external_columns = ("id", "repeat", "fold", "value")

    def suits(self, meta: MetaFeatures) -> bool:
        return meta.has_amounts

    def seen(self, data: Data) -> Data:
        if data.values is None:
            raise Refusal(NOT_NUMBERS() if data.classes else NO_TARGET(), "dataset_ids")
        return replace(data, y=np.where(np.isnan(data.values), UNLABELLED, 0), classes=())

    def check_table(self, plan: Plan, meta: MetaFeatures) -> None:
        if not meta.continuous and as_numbers(meta.class_sizes) is None:
            raise Refusal(NOT_NUMBERS() if meta.class_sizes else NO_TARGET(), "dataset_ids")
        if len(meta.class_sizes) == 1:
            raise Refusal(CONSTANT_TARGET(), "dataset_ids")
        if (rows := meta.rows - meta.unlabelled) < FEWEST_ROWS:
            raise Refusal(TOO_FEW_VALUES(limit=FEWEST_ROWS, rows=rows), "dataset_ids")
        if plan.positive_class is not None:
            raise Refusal(NO_POSITIVE(), "positive_class")
        check_protocol(plan, meta)


REGRESSION = Regression()
