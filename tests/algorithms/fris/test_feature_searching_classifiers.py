import numpy as np
import pytest
from scipy.spatial.distance import cdist

from benchmarks.supervised_tables import halves, shifted, table, xor
from intan import FRiSAgent, FRiSCommittee, FRiSGrad, FRiSStolp, FRiSSubspace, catalogue
from intan.catalogue.families.fris import ENTRIES
from intan.data import Data
from intan.evaluation.pipeline import fit_pipeline
from intan.evaluation.plan import Candidate
from tests.support import plain_fris as plain


@pytest.fixture
def three_classes():
    return shifted(40, 6, 3, classes=3)(np.random.default_rng(0), 45)


@pytest.mark.parametrize(
    ("method", "criterion"), [(FRiSAgent, "stolp_similarity"), (FRiSGrad, "compactness")]
)
def test_stolps_are_built_in_the_chosen_features(method, criterion, three_classes):
    X, y = three_classes

    model = method().fit(X, y)

    chosen, stolps = model.explain()
    alone = FRiSStolp().fit(X[:, chosen.features], y)
    assert chosen.features[0] < 6
    assert [stolps] == alone.explain()
    assert model.decision_function(X) == pytest.approx(alone.decision_function(X[:, chosen.features]))
    assert model.criterion_ == pytest.approx(plain.criterion(criterion, X[:, chosen.features], y))


def test_a_committee_averages_the_similarities_of_members_that_share_no_feature(three_classes):
    X, y = three_classes
    model, new = FRiSCommittee().fit(X, y), np.ones((1, 40))

    def similarities(features):
        to = [
            np.sort(cdist(new[:, features], X[y == label][:, features]))[0, :7].mean() for label in range(3)
        ]
        return [plain.F(to[label], np.delete(to, label).min()) for label in range(3)]

    assert len(set(model.features_)) == 25
    assert model.decision_function(new)[0] == pytest.approx(
        np.mean([*map(similarities, model.subsets_)], axis=0)
    )


def test_a_committee_stops_when_the_features_run_out(three_classes):
    X, y = three_classes

    assert [len(subset) for subset in FRiSCommittee().fit(X[:, :7], y).subsets_] == [5, 2]


def test_subspace_solves_xor_among_noise():
    X, y = xor(30)(np.random.default_rng(0), 600)

    assert FRiSSubspace().fit(X[:100], y[:100]).score(X[100:], y[100:]) > 0.93


@pytest.mark.parametrize("key", [entry.key for entry in ENTRIES])
@pytest.mark.parametrize(
    "X", [np.ones((7, 3)), np.eye(7), np.arange(7)[:, None] % 2], ids=["constant", "simplex", "twins"]
)
def test_degenerate_tables_get_finite_answers(key, X):
    scores = catalogue.create(key).fit(X, [0, 0, 0, 1, 1, 1, 2]).decision_function(X)

    assert (np.abs(scores) <= 1).all()


def honest_and_leaky_accuracy(X, y):
    data = Data(X, [str(column) for column in range(X.shape[1])], y=y, classes=["a", "b"])
    committee, rows = Candidate("fris_committee"), np.arange(len(y))
    seen_by_all = fit_pipeline(committee, data, rows, seed=0)
    chosen = seen_by_all[:-1].transform(X)[:, seen_by_all[-1].features_]
    honest, leaky = [], []
    for train, train_y, test, test_y in halves(rows, y, 10):
        honest.append(fit_pipeline(committee, data, train, seed=0).score(X[test], test_y))
        leaky.append(FRiSCommittee().fit(chosen[train], train_y).score(chosen[test], test_y))
    return np.mean(honest), np.mean(leaky)


def test_only_choosing_features_on_all_rows_finds_a_signal_in_noise():
    honest, leaky = honest_and_leaky_accuracy(
        np.random.default_rng(0).normal(size=(80, 2000)), np.arange(80) % 2
    )

    assert honest < 0.58 < 0.75 < leaky


@pytest.mark.slow
def test_only_choosing_features_on_all_rows_finds_a_signal_in_shuffled_prostate(public_data):
    X, y = table("prostate")

    honest, leaky = honest_and_leaky_accuracy(X, np.random.default_rng(0).permutation(y))

    assert honest < 0.58 < 0.7 < leaky
