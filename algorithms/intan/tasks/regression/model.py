"""Train a regressor; and as a model for new rows, give each a 90% interval."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from intan.arrays import Floats, Ints
from intan.data import Data
from intan.evaluation.fitted import Decisions, FittedModel
from intan.evaluation.partitions import inner_splits
from intan.evaluation.pipeline import inputs, transformed
from intan.evaluation.plan import Candidate, Plan
from intan.evaluation.resampling import Resampling
from intan.evaluation.results import Result
from intan.evaluation.tuning import Trained, trained
from intan.messages import Refusal, phrase
from intan.methods.training import within
from intan.tables.numbers import read_number
from intan.tasks.regression.conformal import MOST_ROWS, Conformal
from intan.tasks.regression.scoring import Predictions
from intan.tasks.regression.task import REGRESSION

FOLDS = 4

NOT_FINITE = phrase("values_not_finite", "{method} did not give one finite number for each row.")


def train(candidate: Candidate, data: Data, plan: Plan, rows: Ints, *, always_fill: bool = False) -> Trained:
    measure = REGRESSION.measure(plan.measure)

    def judge(method: Any, X: Any, training: Ints, test: Ints) -> float:
        found = Predictions.of(data.targets, predict_values(method, candidate, X), test)
        return measure.sign * found.measured(measure.key)[0] / (found.unit if measure.in_units else 1)

    return trained(candidate, data, rows, plan.seed, judge, always_fill=always_fill)


def predict_values(method: Any, candidate: Candidate, X: Any) -> Floats:
    values = np.asarray(method.predict(X), dtype=np.float64).ravel()
    if len(values) != len(X) or not np.isfinite(values).all():
        raise Refusal(NOT_FINITE(method=candidate.entry.title))
    return values


@dataclass(frozen=True, kw_only=True)
class RegressionModel(FittedModel):
    conformal: Conformal

    def _decided(self, X: Any) -> Decisions:
        method, behind = self.pipeline[-1], None
        values = predict_values(method, self.candidate, X)
        if hasattr(method, "objects_behind"):
            rows, shares = method.objects_behind(X)
            behind = self.rows[rows], shares
        unstated = np.full(len(values), np.nan)
        return Decisions(values, unstated, interval=self.conformal.around(X, values), behind=behind)

    def respond(self, X: Floats) -> Floats:
        """Without the intervals, which cost more than the values."""
        return np.c_[
            predict_values(self.pipeline[-1], self.candidate, transformed(self.pipeline.steps[:-1], X))
        ]

    def named(self, decisions: Decisions) -> dict[str, NDArray[Any]]:
        assert decisions.interval is not None
        return {"value": decisions.labels, "low": decisions.interval[:, 0], "high": decisions.interval[:, 1]}

    def given(self, cells: list[str]) -> dict[str, NDArray[Any]]:
        return {"given_value": np.array(list(map(read_number, cells)), dtype=np.float64)}


def fit_model(resampling: Resampling, result: Result, revision: int | None) -> RegressionModel:
    """The intervals come from the run's own held-out predictions."""
    candidate, data, seed = result.candidate, resampling.data, resampling.plan.seed
    whole = train(candidate, data, resampling.plan, resampling.final_rows, always_fill=True)
    rows = np.sort(np.random.default_rng(seed).permutation(resampling.tested)[:MOST_ROWS])
    conformal = Conformal.learnt(
        transformed(whole.pipeline.steps[:-1], inputs(candidate, data, rows)),
        data.targets[rows],
        result.outcome.arrays["predicted"][:, rows],
        within(inner_splits(data, rows, FOLDS, seed), rows),
        seed,
    )
    return RegressionModel.of(candidate, whole.pipeline, data, whole.rows, conformal=conformal)
