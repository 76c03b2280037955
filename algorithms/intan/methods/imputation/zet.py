"""ZET and FRiS-ZET: each missing value is predicted from the rows and columns most like its own."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from intan.arrays import Floats, Ints, Seed
from intan.messages import phrase
from intan.methods.imputation.base import Guesses, Imputer, positions_by_value
from intan.methods.imputation.competence import Competent, by_likeness, by_rivalry
from intan.methods.imputation.formulas import by_lines, by_ridge
from intan.notices import notify

FEWEST_DONORS = 4
MOST_PREDICTORS = 500
BATCH_CELLS = 1_000_000
ROWS_FOR = {"ridge": 100, "lines": 30}

PREDICTORS_SAMPLED = phrase(
    "gaps_predictors_sampled", "Gaps were filled from the most complete columns: {sample} of {columns}."
)


@dataclass(frozen=True)
class Recipe:
    choose: Callable[[Floats, Floats, Floats, int, int], Competent]
    formula: Callable[[Competent, float, float], Guesses]
    n_rows: int
    n_columns: int

    def guess(self, donors: Floats, table: Floats, rows: Ints, columns: Ints) -> Guesses:
        """For these missing values of ``table``, whose columns are those of ``donors``."""
        result, pool = Guesses.none(len(rows)), _predictors(donors)
        for column, cells in positions_by_value(columns).items():
            known, others = ~np.isnan(donors[:, column]), pool[pool != column]
            if known.sum() < FEWEST_DONORS or not len(others):
                continue
            candidates, target = donors[np.ix_(known, others)], donors[known, column]
            step = BATCH_CELLS // (len(target) + min(self.n_rows, len(target)) * len(others)) + 1
            for batch in np.split(cells, range(step, len(cells), step)):
                queries = table[np.ix_(rows[batch], others)]
                found = self.choose(candidates, target, queries, self.n_rows, self.n_columns)
                result.put(batch, self.formula(found, target.min(), target.max()))
        return result


def _predictors(donors: Floats) -> Ints:
    if donors.shape[1] > MOST_PREDICTORS:
        notify(PREDICTORS_SAMPLED(sample=MOST_PREDICTORS, columns=donors.shape[1]))
    return np.sort(np.argsort(np.isnan(donors).sum(axis=0), kind="stable")[:MOST_PREDICTORS])


class ZET(Imputer):
    """Fill each missing value by straight lines through the nearest rows and the most related columns.

    Parameters
    ----------
    n_rows, n_columns : int, default=30 and 12
        The size of the table from which one missing value is predicted.
    max_rows : int, default=3000
        A larger table lends only a sample of its rows.
    categorical : sequence of int, default=()
        The columns that hold level numbers. Their missing values take the commonest level.
    random_state : int or None, default=0

    Examples
    --------
    >>> table = [[1, 3, 10], [2, np.nan, 8], [3, 7, 6], [4, 9, 4], [5, 11, 2]]
    >>> ZET().fit_transform(table)[1].round(2)
    array([2., 5., 8.])
    """

    def __init__(
        self,
        *,
        n_rows: int = 30,
        n_columns: int = 12,
        max_rows: int = 3000,
        categorical: Sequence[int] = (),
        random_state: Seed = 0,
    ) -> None:
        self.n_rows = n_rows
        self.n_columns = n_columns
        self.max_rows = max_rows
        self.categorical = categorical
        self.random_state = random_state

    def _guess(self, table: Floats, rows: Ints, columns: Ints, **places: Any) -> Guesses:
        recipe = Recipe(by_likeness, by_lines, self.n_rows, self.n_columns)
        return recipe.guess(self.donors_, table, rows, columns)


class FRiSZET(Imputer):
    """ZET with rows and columns chosen and weighted by rival similarity.

    Parameters
    ----------
    variant : {"ridge", "lines"}, default="ridge"
        One ridge regression on the chosen columns, or ZET's average of straight lines.
    n_rows : int or None, default=None
        ``None`` means 100 for the ridge and 30 for lines.
    n_columns, max_rows, categorical, random_state
        As in ``ZET``.
    """

    def __init__(
        self,
        *,
        variant: Literal["ridge", "lines"] = "ridge",
        n_rows: int | None = None,
        n_columns: int = 12,
        max_rows: int = 3000,
        categorical: Sequence[int] = (),
        random_state: Seed = 0,
    ) -> None:
        self.variant = variant
        self.n_rows = n_rows
        self.n_columns = n_columns
        self.max_rows = max_rows
        self.categorical = categorical
        self.random_state = random_state

    @property
    def _recipe(self) -> Recipe:
        formula = {"ridge": by_ridge, "lines": by_lines}[self.variant]
        return Recipe(by_rivalry, formula, self.n_rows or ROWS_FOR[self.variant], self.n_columns)

    def _guess(self, table: Floats, rows: Ints, columns: Ints, **places: Any) -> Guesses:
        return self._recipe.guess(self.donors_, table, rows, columns)
