"""Tables that tempt a careless comparison, read and compared with no option set."""

import numpy as np
import pandas as pd
import pytest

from app.tables.limits import Limits
from app.tables.options import ReadingOptions
from app.tables.reader import read_table
from tests.support.classification import compare, plan_of


def wide_noise(random):
    return pd.DataFrame(random.normal(size=(40, 500))).add_prefix("g").assign(**{"class": ["a", "b"] * 20})


def repeated_patients(random):
    """An id that rises with the class, and three nearly equal rows for each patient."""
    patient = np.arange(90) // 3
    values = random.normal(size=(30, 40))[patient] + random.normal(0, 0.05, (90, 40))
    names, diagnosis = [f"P{number}" for number in patient], np.where(patient < 15, "control", "case")
    return pd.DataFrame(values).add_prefix("m").assign(id=range(1, 91), patient=names, diagnosis=diagnosis)


@pytest.mark.parametrize("make", [wide_noise, repeated_patients])
def test_noise_gives_no_signal(tmp_path, make):
    path = tmp_path / "table.csv"
    make(np.random.default_rng(0)).round(3).to_csv(path, index=False)
    problem = read_table(path, path.name, ReadingOptions(), Limits()).problem()

    found = compare(problem, "knn", "logistic", "linear_svm", "fris_committee", plan=plan_of(repeats=5))

    assert found.conclusion.verdict.kind == "no_signal"
