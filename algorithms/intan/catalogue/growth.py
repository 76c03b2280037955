"""How a method's time grows with the table."""

from collections.abc import Callable
from dataclasses import dataclass
from math import inf
from typing import NamedTuple


class Size(NamedTuple):
    rows: float  # To train on.
    columns: float  # Once categories are indicators.
    classes: int  # 2 where there are none.


Cost = Callable[[Size], float]  # CPU seconds of one split: fitting, calibrating and answering.


@dataclass(frozen=True)
class Growth:
    """``fixed`` seconds, plus a power law that gives ``seconds`` at 1,000 rows, 10 columns and 2 classes.

    ``python -m benchmarks.estimates laws`` measures the figures; those of the default methods were then
    adjusted on large real tables.
    """

    fixed: float
    seconds: float
    rows: float = 1.0  # This and the next two are exponents.
    columns: float = 1.0
    classes: float = 0.0
    most_rows: float = inf  # Past this, the method samples.
    most_columns: float = inf  # Past this, it screens.

    def __call__(self, size: Size) -> float:
        rows, columns = min(size.rows, self.most_rows) / 1000, min(size.columns, self.most_columns) / 10
        law = rows**self.rows * columns**self.columns * (size.classes / 2) ** self.classes
        return self.fixed + self.seconds * law


def both(*parts: Cost) -> Cost:
    return lambda size: sum(part(size) for part in parts)


UNMEASURED = Growth(0.01, 0.02)  # For own algorithms.
FOREST = Growth(0.17, 0.2, rows=1.05, columns=0.15)  # Of 100 trees.
