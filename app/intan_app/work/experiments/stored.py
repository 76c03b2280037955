"""Stored rows as the values that ``intan.evaluation`` works with."""

from sqlalchemy.orm import Session

from intan.data import Data
from intan.evaluation.results import Arrays, Outcome, Result
from intan.evaluation.splits import Splits
from intan.evaluation.timing import fit_seconds
from intan.messages import Message
from intan.tables import held_out
from intan.tables.table import Table
from intan.tasks import TASKS
from intan_app.core.blobs import service as blobs
from intan_app.work.datasets.service import open_table, profile_of
from intan_app.work.experiments.models import Comparison, Run


def data_of(db: Session, comparison: Comparison) -> Data:
    """The table's rows, followed by those of its test table if it has one."""
    return data_with_notices(db, comparison)[0]


def data_with_notices(db: Session, comparison: Comparison) -> tuple[Data, list[Message]]:
    table, test = open_table(db, comparison.dataset), comparison.test_dataset
    return held_out.data_with_notices(
        table,
        open_table(db, test) if test else None,
        test.name if test else "",
        numeric=TASKS[comparison.experiment.task].numeric,
    )


def tested_table(db: Session, comparison: Comparison) -> tuple[Table, int]:
    """The table whose rows are tested, and the number of its first row in ``data_of``."""
    if comparison.test_dataset is None:
        return open_table(db, comparison.dataset), 0
    return open_table(db, comparison.test_dataset), profile_of(comparison.dataset).rows


def splits_of(db: Session, comparison: Comparison) -> Splits:
    assert comparison.splits is not None
    return Splits(blobs.arrays(db, comparison.splits), comparison.notices)


def arrays_of(db: Session, run: Run) -> Arrays:
    assert run.arrays is not None
    return blobs.arrays(db, run.arrays)


def result_of(db: Session, run: Run) -> Result:
    assert run.summary is not None
    return Result(run.id, run.candidate, Outcome(run.summary, arrays_of(db, run), run.explanations or ()))


def fold_seconds(run: Run) -> float:
    """An estimate, from the table's shape."""
    return fit_seconds(run.candidate, profile_of(run.comparison.dataset).shape)
