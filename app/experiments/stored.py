"""Stored rows as the values that ``algorithms.evaluation`` works with."""

from sqlalchemy.orm import Session

from algorithms.evaluation.problem import Problem
from algorithms.evaluation.results import Arrays, Outcome, Result, Splits
from algorithms.messages import Message
from app.blobs import service as blobs
from app.datasets.service import open_table, profile_of
from app.experiments import held_out, phrases
from app.experiments.models import Comparison, Run
from app.tables.table import Table


def problem_of(db: Session, comparison: Comparison) -> Problem:
    """The table's rows, followed by those of its test table if it has one."""
    return problem_with_notices(db, comparison)[0]


def problem_with_notices(db: Session, comparison: Comparison) -> tuple[Problem, list[Message]]:
    table = open_table(db, comparison.dataset)
    if comparison.test_dataset is None:
        return table.problem(), []
    test, name = open_table(db, comparison.test_dataset), comparison.test_dataset.name
    problem, notices = held_out.joined(table, test)
    warnings = [phrases.IN_TABLE(name=name, cause=warning) for warning in held_out.warnings_of(table, test)]
    return problem, [*warnings, *notices]


def tested_table(db: Session, comparison: Comparison) -> tuple[Table, int]:
    """The table whose rows are tested, and the number of its first row in ``problem_of``."""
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
