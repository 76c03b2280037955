"""Whatever the catalogue holds, a test fold's labels have no way into its predictions."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from intan import catalogue
from intan.data import UNLABELLED
from intan.evaluation import sweeps, tuning
from intan.evaluation.pipeline import fit_preparation
from intan.evaluation.plan import Candidate, Step
from intan.evaluation.splits import Split, Splits
from intan.tasks.classification import training
from intan.tasks.classification.cross_validation import cross_validate
from intan.tasks.classification.task import CLASSIFICATION
from tests.support.classification import clouds, plan_of

FEWER_TREES = {"random_forest": {"n_estimators": 5}}
PLAIN = [
    *(Candidate(entry.key, FEWER_TREES.get(entry.key, {})) for entry in catalogue.entries("classification")),
    *(Candidate("nearest_centroid", selector=Step(entry.key)) for entry in catalogue.entries("selection")),
]


def briefly_tuned(candidate):
    """The ends of the last parameter of the ready search space take the same path as all of it."""
    name, values = sweeps.search_space(replace(candidate, tune=True)).popitem()
    return replace(candidate, tune={name: [values[0], values[-1]]})


TUNED = [briefly_tuned(each) for each in PLAIN if sweeps.search_space(replace(each, tune=True))]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("candidate", PLAIN + TUNED, ids=lambda candidate: str(candidate.title))
def test_changing_a_test_folds_labels_changes_none_of_its_predictions(candidate):
    data = clouds((24, 24), features=6, apart=1.0, groups=np.arange(48) // 2)
    data = replace(data, sequences=[row.reshape(3, 2).copy() for row in data.X])
    data.X[::9, 2] = np.nan
    test = data.groups % 4 == 0
    splits = Splits.of(data, [Split(0, np.flatnonzero(~test), np.flatnonzero(test))])
    flipped = replace(data, y=np.where(test, 1 - data.y, data.y))

    before, after = (
        cross_validate(CLASSIFICATION.resampling(each, plan_of(), splits), candidate)
        for each in (data, flipped)
    )

    assert set(before.predicted[0, test]) <= {0, 1}
    assert_array_equal(before.predicted, after.predicted)
    assert_array_equal(before.scores, after.scores)


def test_tuning_keeps_the_unlabelled_rows_of_a_held_out_patient_out_of_training(monkeypatch):
    data = clouds((24, 24), groups=np.arange(48) // 4)
    data.y[::4] = UNLABELLED
    candidate, fitted_on = Candidate("label_spreading", tune={"alpha": [0.2]}), []

    def recording(candidate, data, rows, seed):
        fitted_on.append(rows)
        return fit_preparation(candidate, data, rows, seed)

    monkeypatch.setattr(tuning, "fit_preparation", recording)
    training.train(candidate, data, plan_of(), np.arange(48))

    assert [set(np.bincount(data.groups[rows], minlength=12)) for rows in fitted_on] == [{0, 4}] * 3
