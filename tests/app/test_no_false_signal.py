"""Tables that tempt a careless comparison, read and compared with no option set."""

from pathlib import Path

import pytest

from app.tables.limits import Limits
from app.tables.options import ReadingOptions
from app.tables.reader import read_table
from tests.support.classification import compare, plan_of

INPUTS = Path(__file__).parent / "tables" / "inputs"


@pytest.mark.parametrize("name", ["pure_noise_wide.csv", "id_and_repeats.csv"])
def test_noise_gives_no_signal(name):
    problem = read_table(INPUTS / name, name, ReadingOptions(), Limits()).problem()

    found = compare(problem, "knn", "logistic", "linear_svm", "fris_committee", plan=plan_of(repeats=5))

    assert found.conclusion.verdict.kind == "no_signal"
