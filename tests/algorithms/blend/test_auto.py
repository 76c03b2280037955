from dataclasses import replace

import numpy as np
import pytest
import skops.io
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import expit, softmax
from sklearn.datasets import load_wine, make_blobs
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.svm import SVC

from intan import AutoClassifier, BoostingClassifier
from intan.evaluation.explain import explanations
from intan.evaluation.pipeline import fit_pipeline
from intan.evaluation.plan import Candidate
from intan.methods.blend import classifier
from intan.methods.blend.class_members import SupportVectors
from intan.methods.blend.log_loss import LogLoss
from intan.methods.blend.stacking import TrainingSet
from intan.methods.explanations import ChosenFeatures, Members
from intan.notices import collected_notices
from tests.support.classification import clouds, data_of


def drawn(rows, odds, features=4, seed=0):
    random = np.random.default_rng(seed)
    X = random.normal(size=(rows, features))
    chances = expit(odds(X))
    return X, (random.random(rows) < chances).astype(int), chances


def leader(model):
    return model.blend_.tried[0].title.code


def test_its_chances_are_the_true_ones_when_a_class_is_rare():
    X, y, chances = drawn(3000, lambda X: 1.5 * X[:, 0] - 2.5)

    stated = AutoClassifier().fit(X[:1000], y[:1000]).predict_proba(X[1000:])[:, 1]

    assert np.abs(stated - chances[1000:]).mean() < 0.03
    assert stated.mean() == pytest.approx(chances.mean(), abs=0.02)


def test_on_noise_it_is_about_as_unsure_as_the_class_sizes():
    X, y, _ = drawn(1300, lambda X: np.full(len(X), -1.0), features=10)

    stated = AutoClassifier().fit(X[:300], y[:300]).predict_proba(X[300:])

    assert log_loss(y[300:], stated) < log_loss(y[300:], np.full(1000, y[:300].mean())) + 0.03


def test_trees_lead_on_thresholds_and_the_fris_search_on_a_pair_lost_in_noise():
    steps = drawn(500, lambda X: np.where((X[:, 0] > 0.5) ^ (X[:, 1] > -0.5), 5, -5), features=8)
    pair = drawn(100, lambda X: 20 * X[:, 0] * X[:, 1], features=30)

    assert leader(AutoClassifier().fit(*steps[:2])) in ("member_boosted", "member_extra_trees")
    assert leader(AutoClassifier().fit(*pair[:2])) == "member_subspace"


@pytest.mark.parametrize("known", ["groups", "order"])
def test_repeats_of_one_object_do_not_pass_for_a_signal(known):
    random, objects = np.random.default_rng(0), np.repeat(np.arange(30), 8)
    X = random.normal(size=(30, 6))[objects] + random.normal(0, 0.02, (240, 6))
    data = data_of(X, random.permutation(30)[objects] % 2)
    aware = replace(data, groups=objects) if known == "groups" else replace(data, order=np.arange(240.0))

    fooled, honest = (fit_pipeline(Candidate("auto"), each, np.arange(240), 0)[-1] for each in (data, aware))

    assert min(each.loss for each in fooled.blend_.tried) < 0.1
    assert min(each.loss for each in honest.blend_.tried) > 0.45


def test_a_class_of_one_row_does_not_stop_the_blending():
    data = clouds((30, 30, 1), apart=4)

    pipeline = fit_pipeline(Candidate("auto"), data, np.arange(61), 0)

    assert len(pipeline[-1].blend_.tried) > 5
    assert pipeline.score(data.X, data.y) > 0.9


def test_it_tells_many_classes_apart():
    X, y = make_blobs(240, centers=12, cluster_std=0.3, random_state=0)

    model = AutoClassifier().fit(X[:120], y[:120])

    assert model.score(X[120:], y[120:]) > 0.9
    assert next(each.loss for each in model.blend_.tried if each.title.code == "member_extra_trees") < 0.6


def test_it_says_what_it_blended_and_survives_being_stored():
    data, rows = clouds((25, 25, 25), apart=3), np.arange(75)
    pipeline = fit_pipeline(Candidate("auto"), data, rows, 0)

    features, blend = explanations(pipeline, data, rows)
    stored = skops.io.dumps(pipeline)
    loaded = skops.io.loads(stored, trusted=skops.io.get_untrusted_types(data=stored))

    assert isinstance(features, ChosenFeatures)
    assert features.features[0] == 0
    assert isinstance(blend, Members)
    assert sum(each.share for each in blend.members) == pytest.approx(1)
    assert_array_equal(loaded.predict_proba(data.X), pipeline.predict_proba(data.X))
    assert loaded[-1].explain() == pipeline[-1].explain()


def test_a_huge_table_is_sampled_with_a_notice_and_keeps_its_class_shares(monkeypatch):
    monkeypatch.setattr(classifier, "MOST_ROWS", 1500)
    X, y, chances = drawn(20_000, lambda X: X[:, 0] - 4)

    with collected_notices() as notices:
        model = BoostingClassifier().fit(X, y)

    assert [each.code for each in notices] == ["blend_on_sample"]
    assert model.predict_proba(X)[:, 1].mean() == pytest.approx(chances.mean(), rel=0.25)


def test_boosting_is_as_good_as_scikit_learns_and_stops_early_on_noise():
    X, y, _ = drawn(3000, lambda X: 3 * np.sign(X[:, 0]) * X[:, 1] + np.abs(X[:, 2]) - 1)
    peer = HistGradientBoostingClassifier(early_stopping=True, max_depth=4, random_state=0)

    ours, theirs = (
        each.fit(X[:1000], y[:1000]).predict_proba(X[1000:]) for each in (BoostingClassifier(), peer)
    )
    on_noise = BoostingClassifier().fit(X[:500], y[500:1000])

    assert log_loss(y[1000:], ours) < log_loss(y[1000:], theirs) + 0.01
    assert on_noise.n_iter_ < 20


def test_calibration_is_a_logistic_regression_on_the_score():
    X, y, _ = drawn(4000, lambda X: 2 * X[:, 0] - 1)
    expected = LogisticRegression(C=np.inf).fit(100 * X[:, :1] + 7, y)

    slopes, offsets = LogLoss().calibration(100 * X[None, :, :1] + 7, y[:, None] * 1.0, np.ones(4000))

    assert_allclose([slopes[0], offsets[0, 0]], [expected.coef_[0, 0], expected.intercept_[0]], rtol=2e-3)


def test_the_log_loss_of_many_classes_is_scikit_learns():
    scores, y = np.random.default_rng(0).normal(0, 3, (30, 3)), np.arange(30) % 3

    assert LogLoss().losses(scores, np.eye(3)[y]).mean() == pytest.approx(
        log_loss(y, softmax(scores, axis=1))
    )


@pytest.mark.parametrize(
    "table", [load_wine(return_X_y=True), make_blobs(90, centers=2, cluster_std=4, random_state=0)]
)
def test_the_kernel_member_answers_as_libsvm(table):
    X, y = table
    training = TrainingSet(X, np.eye(y.max() + 1)[y], np.ones(len(y)), y, [], LogLoss(), 0)
    Z, member = training.seen("unskewed"), SupportVectors(classifier.BROAD_SVM, sharpness=1, strengths=(1,))

    scores = member.fit(training, np.arange(0, len(y), 2)).scores(Z)[0]

    expected = SVC(gamma=1 / Z[::2].var(axis=0).sum(), tol=0.01).fit(Z[::2], y[::2]).predict(Z)
    assert_array_equal(scores.argmax(axis=1) if y.max() > 1 else scores[:, 0] > 0, expected)
