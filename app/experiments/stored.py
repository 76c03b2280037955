"""Stored rows as the values that ``algorithms.evaluation`` works with."""

from sqlalchemy.orm import Session

from algorithms.evaluation.problem import Problem
from algorithms.evaluation.results import Outcome, Result, Splits
from app.blobs import service as blobs
from app.datasets.service import open_table
from app.experiments.models import Comparison, Run


def problem_of(db: Session, comparison: Comparison) -> Problem:
    return open_table(db, comparison.dataset).problem()


def splits_of(db: Session, comparison: Comparison) -> Splits:
    assert comparison.splits is not None
    return Splits(blobs.arrays(db, comparison.splits), comparison.notices)


def result_of(db: Session, run: Run) -> Result:
    assert run.summary is not None
    assert run.arrays is not None
    return Result(
        run.id, run.candidate, Outcome(run.summary, blobs.arrays(db, run.arrays), run.explanations or ())
    )
