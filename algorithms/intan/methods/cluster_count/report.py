"""The answer to “How many groups?”. Light enough for pages to import."""

from collections.abc import Sequence
from dataclasses import dataclass

from intan.messages import Message

SWEEP_ROWS = 2000  # No method is given more.
MOST_SWEPT = 100


@dataclass(frozen=True)
class Vote:
    """One index: its curve over the number of clusters, and the number that it chooses."""

    key: str
    title: Message
    rule: Message  # How the curve is read.
    counts: list[int]
    values: list[float | None]
    choice: int | None  # 1 stands for "no groups", None for an index that settles on nothing.


@dataclass(frozen=True)
class NullEvidence:
    """How the table's best silhouette stands among those of tables made without groups."""

    key: str
    title: Message
    observed: float
    highest: float  # Among the tables without groups.
    p: float

    @property
    def rejected(self) -> bool:
        return self.p <= 0.05


@dataclass(frozen=True)
class CountReport:
    recommended: int  # 1 stands for "no groups".
    sentences: Sequence[Message]
    votes: Sequence[Vote]
    nulls: Sequence[NullEvidence]
    notices: Sequence[Message]
