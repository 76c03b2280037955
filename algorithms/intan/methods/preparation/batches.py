"""Evening out batches, sites or plates."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin

from intan.arrays import Floats, mean_and_spread
from intan.messages import phrase
from intan.notices import notify

MEAN_PRIOR_ROWS = 1
SPREAD_PRIOR_ROWS = 20

UNCORRECTED = phrase(
    "batch_unknown",
    "A row whose site is missing, or is not among those of training, gets no correction for it.",
)


class BatchCorrector(TransformerMixin, BaseEstimator):
    """Give each batch the common mean and spread in every numeric column. The batch is the last column.

    This is ComBat's model, with each batch drawn to the common values as if by some more rows. It never sees
    the target, so a difference between batches that are each of one class goes with them.

    Parameters
    ----------
    before : list of (name, step)
        What to do to the other columns first, such as filling them and taking logarithms.
    skip : sequence of int
        The columns, after those steps, that hold indicators.
    """

    def __init__(self, before: list[tuple[str, Any]], skip: tuple[int, ...] = ()) -> None:
        self.before = before
        self.skip = skip

    def fit(self, X: Floats, y: Any = None) -> Self:
        values, batches = X[:, :-1], X[:, -1]
        for _, step in self.before:
            values = step.fit_transform(values)
        self.mean_, self.spread_ = mean_and_spread(values)
        self.batches_, sizes = np.unique(batches[batches >= 0], return_counts=True)
        scores = (values - self.mean_) / self.spread_
        moments = [mean_and_spread(scores[batches == each], constant=0) for each in self.batches_]
        means, spreads = np.reshape(moments, (len(sizes), 2, values.shape[1])).swapaxes(0, 1)
        rows = sizes[:, None]
        common = sizes @ spreads**2 / max(sizes.sum(), 1)
        variances = (rows * spreads**2 + SPREAD_PRIOR_ROWS * common) / (rows + SPREAD_PRIOR_ROWS)
        self.shifts_ = means * rows / (rows + MEAN_PRIOR_ROWS)
        self.stretches_ = np.sqrt(np.divide(variances, common, out=np.ones_like(variances), where=common > 0))
        self.shifts_[:, list(self.skip)], self.stretches_[:, list(self.skip)] = 0, 1
        return self

    def transform(self, X: Floats) -> Floats:
        values, batches = np.array(X[:, :-1], dtype=np.float64), X[:, -1]
        for _, step in self.before:
            values = step.transform(values)
        for batch, shift, stretch in zip(self.batches_, self.shifts_, self.stretches_, strict=True):
            rows = batches == batch
            values[rows] = (values[rows] - self.mean_ - shift * self.spread_) / stretch + self.mean_
        if not np.isin(batches, self.batches_).all():
            notify(UNCORRECTED())
        return values
