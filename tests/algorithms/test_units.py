"""No method of the catalogue cares in which units a column is written."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import intan
from intan import catalogue
from intan.arrays import mean_and_spread
from intan.evaluation.explain import explanations
from intan.evaluation.pipeline import fit_pipeline, inputs
from intan.evaluation.plan import Candidate, Step
from intan.methods.explanations import LinearRule, Tree
from intan.tasks.regression.task import REGRESSION
from tests.support.classification import clouds

pytestmark = pytest.mark.filterwarnings("ignore::intan.notices.Notice", "error::RuntimeWarning")

UNITS = {
    "nano": (1e-9, 0),
    "timestamp": (1, 1.7e9),
    "huge": (1e160, 0),
    "tiny": (1e-300, 0),
}
ROWS = np.arange(60)
TRAINING = ROWS[ROWS % 3 > 0]


def table(factor=1, offset=0, *, apart=3, columns=1):
    """The first columns part the classes, and are in those units. An offset rounds no value."""
    data = clouds((30, 30), features=3, apart=apart)
    data.X[:, 1] += data.X[:, 0] / 4
    data.X[:, :columns] = np.round(data.X[:, :columns] * 2**20) / 2**20 * factor + offset
    return data


def answers(entry, data):
    if entry.task == "imputation":
        data.X[::7, 0] = data.X[3::7, 1] = np.nan
        data = replace(data, groups=ROWS // 5, times=ROWS % 5.0)
        candidate = Candidate("logistic", imputer=Step(entry.key))
    elif entry.task == "selection":
        wanted = {"n_features": 1} if "n_features" in entry.defaults else {}
        candidate = Candidate("tree", selector=Step(entry.key, wanted))
    elif entry.task == "regression":
        data = REGRESSION.seen(replace(data, values=data.y + data.X[:, 2] / 4))
        candidate = Candidate.for_entry(entry)
    else:
        candidate = Candidate(entry.key, {"n_clusters": 2} if "n_clusters" in entry.defaults else {})
    if entry.task == "clustering":
        return fit_pipeline(candidate, replace(data, y=None), ROWS, 0)[-1].labels_
    return fit_pipeline(candidate, data, TRAINING, 0).predict(inputs(candidate, data, ROWS))


@pytest.mark.slow
@pytest.mark.parametrize(
    "entry",
    [entry for entry in catalogue.entries() if "sequences" not in entry.capabilities],
    ids=lambda entry: f"{entry.task}-{entry.key}",
)
def test_answers_do_not_depend_on_the_units_of_columns(entry):
    """The classes overlap, so that a border that moved would change some answers."""
    expected = answers(entry, table(apart=1.2, columns=2))

    for name, units in UNITS.items():
        assert_allclose(
            answers(entry, table(*units, apart=1.2, columns=2)), expected, atol=1e-3, err_msg=name
        )


def shown(key, shape, data):
    pipeline = fit_pipeline(Candidate(key), data, ROWS, 0)
    return pipeline, next(each for each in explanations(pipeline, data, ROWS) if isinstance(each, shape))


@pytest.mark.parametrize(("factor", "offset"), UNITS.values(), ids=UNITS)
def test_trees_and_rules_are_shown_in_the_units_of_the_table(factor, offset):
    data = table(factor, offset)

    usual, root = (shown("tree", Tree, each)[1].nodes[0] for each in (table(), data))
    pipeline, rule = shown("fisher_ldf", LinearRule, data)

    assert (root.threshold - offset) / factor == pytest.approx(usual.threshold, abs=1e-5)
    sums = np.dot(rule.weights, [data.X[:, term].prod(axis=1) for term in rule.terms])
    assert_array_equal(np.where(sums > rule.threshold, rule.above, rule.below), pipeline.predict(data.X))


def test_one_absurd_value_does_not_blind_a_tree():
    data = table()
    data.X[0, 0] = -1e200

    assert_array_equal(answers(catalogue.get("tree"), data), answers(catalogue.get("tree"), table()))


def test_a_spread_is_told_from_a_constant_far_from_zero_however_many_the_rows():
    values = np.column_stack([np.tile([-0.01, 0.01], 100_000) + 1.7e9, np.full(200_000, 1.7e9 + 0.1)])

    assert_allclose(mean_and_spread(values, constant=0)[1], [0.01, 0], rtol=1e-4)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("task", "methods"),
    [("classification", ["tree", "knn"]), ("clustering", ["kmeans"]), ("imputation", ["zet"])],
)
def test_a_whole_comparison_does_not_depend_on_units(task, methods):
    def scores(*units):
        data = table(*units)
        frame = pd.DataFrame(data.X, columns=["a", "b", "c"]).assign(kind=np.array(["p", "q"])[data.y])
        frame = frame.sample(frac=1, random_state=0).reset_index(drop=True)
        result = intan.compare(frame, methods, task=task, target="kind", repeats=1, n_jobs=1)
        return result.scores.select_dtypes("number")

    expected = scores()

    for name, units in UNITS.items():
        assert_allclose(scores(*units), expected, atol=1e-4, err_msg=name)
