"""Tables that tempt a careless comparison, read and compared with no option set."""

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from tests.support.classification import compare, plan_of
from tests.support.tables import INPUTS, csv_of, read


@pytest.mark.parametrize("name", ["pure_noise_wide.csv", "id_and_repeats.csv"])
def test_noise_gives_no_signal(name):
    data = read(INPUTS / name).data()

    found = compare(data, "knn", "logistic", "linear_svm", "fris_committee", plan=plan_of(repeats=5))

    assert found.conclusion.verdict.kind == "no_signal"


@pytest.mark.parametrize("spelling", ["П{patient:02}-{take}", "p{patient}{letter}", "row{row}"])
def test_repeats_of_a_patient_give_no_signal_with_no_column_to_mark_them(spelling):
    random, patients = np.random.default_rng(5), np.arange(60) // 3
    X = random.normal(size=(20, 300))[patients] + 0.6 * random.normal(size=(60, 300))
    ids = [
        spelling.format(patient=row // 3, take=row % 3, letter="abc"[row % 3], row=row) for row in range(60)
    ]
    diagnosis = random.permutation(["ill", "well"] * 10)[patients]
    table = read(
        csv_of(sample=ids, diagnosis=diagnosis, **{f"g{at}": X[:, at].round(3) for at in range(300)})
    )

    found = compare(table.data(), "knn", "logistic", plan=plan_of(repeats=5))

    assert table.profile.group == (None if spelling == "row{row}" else "group id")
    assert adjusted_rand_score(patients, found.splits.arrays["groups"]) == 1
    assert found.conclusion.verdict.kind == "no_signal"
