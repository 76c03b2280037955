"""What pages read of a comparison of gap fillers. A run's arrays are:

``restored``        the value given to each hidden cell, in the order of the splits
``column_errors``   by feature, the RMSE in standard deviations; NaN if none of its cells was hidden
``covered``         the share of hidden cells within twice their expected error
``filled_*``        the real gaps, row by row, as the fields of ``Cells``
``suspect_*``       the known cells that look wrong, worst first, likewise
"""

from dataclasses import dataclass, fields
from typing import Literal, Self

from intan.arrays import Floats, Ints, Mask
from intan.evaluation.results import Arrays

ROUNDS = 10
SUSPECT_FROM = 4  # Expected errors.

CellKind = Literal["filled", "suspect"]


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
