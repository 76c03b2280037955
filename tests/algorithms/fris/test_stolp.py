import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

from intan import FRiSCensor, FRiSStolp, Stolp
from intan.methods.explanations import Prototypes
from intan.methods.training import training_sample
from intan.notices import collected_notices
from tests.support import plain_fris as plain
from tests.support.plain_fris import LINE, LINE_CLASSES


def test_worked_example_keeps_the_central_objects():
    model = FRiSStolp().fit(LINE, list("AAABBB"))

    assert model.explain() == [Prototypes(rows=[1, 3], labels=[0, 1], protector=[0, 0, 0, 1, 1, 1])]
    assert (model.quality_, model.compactness_) == pytest.approx((0.6273, 0.2940), abs=5e-5)
    assert model.predict([[4]]).tolist() == ["B"]
    assert model.decision_function([[4]]) == pytest.approx([(3 - 2) / (3 + 2)])


def test_worked_example_of_classic_stolp_keeps_the_border_objects():
    assert LINE[Stolp().fit(LINE, LINE_CLASSES).stolp_indices_, 0].tolist() == [3, 6]


@given(plain.tables(), st.sampled_from([0.0, 0.2]), st.sampled_from(["euclidean", "chebyshev", "hamming"]))
def test_stolps_are_those_of_the_plain_definition(table, threshold, metric):
    X, y = table

    model = FRiSStolp(threshold=threshold, metric=metric).fit(X, y)

    assert model.stolp_indices_.tolist() == plain.stolps(cdist(X, X, metric), y, threshold)


@given(plain.tables())
def test_classic_stolp_recognises_every_training_object_without_a_contradictory_twin(table):
    X, y = table
    contradicted = ((cdist(X, X) == 0) & (y[:, None] != y)).any(axis=1)

    assert (Stolp().fit(X, y).predict(X) == y)[~contradicted].all()


@given(plain.tables(), st.integers(1, 5))
def test_the_edit_rule_is_fris_stolp_on_the_objects_that_resemble_their_class(table, k):
    X, y = table
    D = cdist(X, X)
    typicality = np.array([plain.F(*plain.own_and_rival(D, y, a, k)) for a in range(len(y))])
    sound = typicality >= -1e-12
    rest = np.flatnonzero(sound | ~np.isin(y, y[sound]))

    model = FRiSCensor(k=k).fit(X, y)

    assert model.typicality_ == pytest.approx(typicality, abs=1e-12)
    assert model.stolp_indices_.tolist() == rest[plain.stolps(D[np.ix_(rest, rest)], y[rest])].tolist()


@given(plain.tables())
def test_the_peak_rule_adds_stolps_while_similarity_per_stolp_rises(table):
    X, y = table
    D, classes = cdist(X, X), len(set(y))
    gains = {stolp: round(gain, 12) for stolp, _, gain in plain.stage_one(D, y)}
    firsts = [next(stolp for stolp in gains if y[stolp] == label) for label in range(classes)]
    order = firsts + sorted((stolp for stolp in gains if stolp not in firsts), key=lambda s: -gains[s])

    def height(count):
        own = [min(D[a, s] for s in order[:count] if y[s] == y[a]) for a in range(len(y))]
        return np.mean([plain.F(own[a], D[a, y != y[a]].min()) for a in range(len(y))]) / count

    count = classes
    while count < len(order) and height(count + 1) > height(count) + 1e-12:
        count += 1

    assert FRiSCensor(rule="peak").fit(X, y).stolp_indices_.tolist() == order[:count]


def test_censor_names_the_wrong_labels_and_keeps_no_stolp_for_them():
    y = np.repeat([0, 1, 2], 30)
    X = np.random.default_rng(0).normal(size=(90, 2)) + 10 * y[:, None]
    y[[4, 50]] = 1, 2

    stolps, suspects = FRiSCensor().fit(X, y).explain()

    assert sorted(suspects.flagged) == [4, 50] == np.flatnonzero(np.less(stolps.protector, 0)).tolist()
    assert len(stolps.rows) == 3


def test_a_new_row_is_told_the_stolp_that_decided_and_its_nearest_rival():
    model = FRiSStolp().fit([[20], [0], [1], [3], [6], [8], [12]], list("CAAABBB"))

    deciding, rival = model.nearest_stolps([[2], [19]])

    assert (deciding.tolist(), rival.tolist()) == ([2, 0], [4, 4])


@pytest.mark.parametrize("method", [FRiSStolp, FRiSCensor, Stolp])
def test_a_large_table_is_sampled_with_a_notice_and_keeps_its_rare_class(method):
    y = np.repeat([0, 1, 2], [300, 300, 2])
    X = np.random.default_rng(0).normal(size=(602, 2)) + 20 * y[:, None]

    with collected_notices() as notices:
        model = method(max_rows=50).fit(X, y)

    assert [notice.code for notice in notices] == ["stolps_from_sample"]
    assert (model.predict(X) == y).all()
    assert (y[model.stolp_indices_[model.protector_]] == y).all()


def test_a_sample_keeps_the_shares_of_the_common_classes():
    codes = np.repeat([0, 1, 2], [6000, 3000, 3])

    assert np.bincount(codes[training_sample(codes, 303, 0)]) == pytest.approx([200, 100, 3], abs=1)


def test_fitting_holds_no_matrix_of_all_distances():
    X, y = np.random.default_rng(0).normal(size=(5000, 2)), np.arange(5000) % 2
    FRiSStolp().fit(LINE, LINE_CLASSES)

    tracemalloc.start()
    FRiSStolp().fit(X, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()

    assert peak < 5000**2 * 8 / 3
