"""Imputation as a task: its measures, and what its pages read.

``restored``        the value given to each hidden cell, in the order of the splits
``column_errors``   by feature, the RMSE in standard deviations; NaN if none of its cells was hidden
``covered``         the share of hidden cells within twice their expected error
``filled_*``        the real gaps, row by row, as the fields of ``Cells``
``suspect_*``       the known cells that look wrong, worst first, likewise
"""

from dataclasses import dataclass, fields
from typing import Literal, Self

from intan.arrays import Floats, Ints, Mask
from intan.data import MetaFeatures
from intan.evaluation.plan import Candidate, Plan
from intan.evaluation.results import Arrays, Measure, by_key
from intan.evaluation.task import Task
from intan.messages import N_, Refusal, phrase

MEASURES = by_key(
    Measure(
        key="rmse",
        title=N_("Error (RMSE)"),
        in_sentence=N_("root mean square error"),
        help=N_(
            "The root mean square miss on hidden cells, in standard deviations of each column. "
            "0 is perfect; the column's mean scores about 1."
        ),
        higher_is_better=False,
        high=None,
    ),
    Measure(
        key="mae",
        title=N_("Mean miss"),
        in_sentence=N_("mean miss"),
        help=N_("The mean absolute miss, in standard deviations. A few large misses sway it less."),
        higher_is_better=False,
        high=None,
    ),
)
ONLY_THE_MEDIAN = phrase("gaps_only_the_median", "There is no other method to compare the median with.")
NO_NUMBERS = phrase(
    "gaps_no_numbers",
    "Gap fillers are compared on numbers, and the table has no numeric feature. "
    "Mark a numeric column as a feature.",
)
ROUNDS = 10
SUSPECT_FROM = 4  # Expected errors.

CellKind = Literal["filled", "suspect"]


class Imputation(Task):
    name = "imputation"
    title = N_("Fill gaps")
    description = N_(
        "Known cells are hidden, and each method is scored on how well it restores them. "
        "The column median is included as the score to beat."
    )
    views = "intan.tasks.imputation.views:VIEWS"
    measures = MEASURES
    baseline = Candidate("median")
    only_baseline = ONLY_THE_MEDIAN  # In a skewed column any mean beats the median.
    prepares = False

    def check_table(self, plan: Plan, meta: MetaFeatures) -> None:
        if meta.features == meta.categorical:
            raise Refusal(NO_NUMBERS(), "dataset_ids")


IMPUTATION = Imputation()


@dataclass(frozen=True)
class Hiding:
    cells: int


@dataclass(frozen=True)
class Cells:
    rows: Ints
    features: Ints
    values: Floats  # As the method would have them.
    errors: Floats  # Expected: in the column's units or, for a category, the chance of being wrong.

    @classmethod
    def of(cls, arrays: Arrays, kind: CellKind) -> Self:
        return cls(*(arrays[f"{kind}_{field.name}"] for field in fields(cls)))

    def arrays(self, kind: CellKind) -> Arrays:
        return {f"{kind}_{name}": values for name, values in vars(self).items()}

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, at: Ints | Mask | slice) -> Self:
        return type(self)(*(values[at] for values in vars(self).values()))
