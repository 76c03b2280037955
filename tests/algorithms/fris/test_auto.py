import numpy as np
import pytest
import skops.io
from hypothesis import given
from hypothesis import strategies as st
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import Ridge
from sklearn.metrics import balanced_accuracy_score
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC
from sklearn.utils.class_weight import compute_sample_weight

from benchmarks.supervised_tables import draws, shifted, xor
from intan import FRiSAuto
from intan.methods.fris.auto.classifier import held_out_rows
from intan.methods.fris.auto.members import CURVED_PENALTIES, FLAT_PENALTIES, SHARPNESSES, WeightedRidge
from intan.notices import collected_notices
from tests.support import plain_fris as plain


@pytest.mark.parametrize(
    ("generate", "max_rows", "expected"),
    [(xor(10), 80, ["search_on_sample"]), (xor(10), 120, []), (shifted(300, 300, 0.3), 80, [])],
)
def test_a_sample_is_reported_when_the_searches_on_it_decide(generate, max_rows, expected):
    with collected_notices() as notices:
        FRiSAuto(max_rows=max_rows).fit(*generate(np.random.default_rng(0), 120))

    assert [notice.code for notice in notices] == expected


def test_an_xor_pair_is_found_and_named():
    X, y = xor(80)(np.random.default_rng(0), 600)

    model = FRiSAuto().fit(X[:100], y[:100])

    (chosen,) = model.explain()
    assert (sorted(chosen.features), chosen.weighed_only) == ([0, 1], False)
    assert model.score(X[100:], y[100:]) > 0.93


def test_a_thinly_spread_signal_is_read_as_well_as_by_a_linear_svm():
    leads = [
        FRiSAuto().fit(X, y).score(*test) - SVC(kernel="linear").fit(X, y).score(*test)
        for X, y, *test in draws(shifted(400, 400, 0.2), count=3, seed=1)
    ]

    assert np.mean(leads) > -0.01


@pytest.mark.slow
def test_groups_keep_repeated_measurements_of_noise_from_looking_certain():
    rng, groups = np.random.default_rng(0), np.repeat(np.arange(20), 4)
    tables = rng.normal(size=(6, 20, 8))[:, groups] + rng.normal(0, 0.05, (6, 80, 8))
    new = rng.normal(size=(100, 8))

    fooled, warned = (
        np.mean([FRiSAuto().fit(X, groups % 2, given).predict_proba(new).max(axis=1) for X in tables])
        for given in (None, groups)
    )

    assert warned < 0.68 < 0.8 < fooled


@pytest.mark.slow
def test_stated_chances_come_true_about_as_often():
    X, y, test_X, test_y = next(draws(shifted(20, 6, 0.8, classes=3), 1, seed=0, rows=700, tested=3000))

    chances = FRiSAuto().fit(X, y).predict_proba(test_X)

    assert chances.max(axis=1).mean() == pytest.approx((chances.argmax(axis=1) == test_y).mean(), abs=0.04)


def test_balancing_gives_a_rare_class_its_due():
    y = (np.arange(1200) % 10 == 0).astype(int)
    X = np.random.default_rng(0).normal(size=(1200, 3)) + 0.8 * y[:, None]

    plain_score, balanced = (
        balanced_accuracy_score(y[200:], FRiSAuto(class_weight=weight).fit(X[:200], y[:200]).predict(X[200:]))
        for weight in (None, "balanced")
    )

    assert balanced > plain_score + 0.03


@given(plain.tables(), st.integers(1, 24))
def test_inner_folds_keep_groups_whole_and_every_class_in_training(table, group_count):
    _, y = table
    groups = np.arange(len(y)) % group_count

    folds = list(held_out_rows(y, groups))

    assert np.max(sum(folds)) <= 1
    for held in folds:
        assert not set(groups[held]) & set(groups[~held])
        assert set(y[~held]) == set(y)


def test_it_answers_even_if_no_row_can_be_held_out():
    X, y = plain.LINE, plain.LINE_CLASSES

    assert FRiSAuto().fit(X, y, groups=y).predict([[0.5], [11]]).tolist() == [0, 1]


@pytest.mark.parametrize("features", [4, 50])
@pytest.mark.parametrize("landmarks", [np.arange(30), np.r_[:30, 0]], ids=["by rows", "by basis"])
def test_ridge_voters_agree_with_scikit_learn(features, landmarks):
    rng, y = np.random.default_rng(0), np.arange(30) % 5 % 3
    (Z, new), weights = rng.normal(size=(2, 30, features)), rng.random(features)
    counts, targets = compute_sample_weight("balanced", y), np.eye(3)[y] - 1 / 3
    rows, asked = (each * weights / np.linalg.norm(weights) for each in (Z, new))

    ridge = WeightedRidge(Z, y, weights)

    flat = [Ridge(penalty).fit(rows, targets, counts).predict(asked) for penalty in FLAT_PENALTIES]
    curved = [
        KernelRidge(penalty, kernel="precomputed")
        .fit(rbf_kernel(rows, gamma=sharpness / 2) + 1, targets, counts)
        .predict(rbf_kernel(asked, rows, gamma=sharpness / 2) + 1)
        for sharpness in SHARPNESSES
        for penalty in CURVED_PENALTIES
    ]
    assert ridge.flat().scores(new) == pytest.approx(np.array(flat), abs=1e-6)
    assert ridge.curved(landmarks).scores(new) == pytest.approx(np.array(curved), abs=1e-3)


def test_a_saved_model_gives_the_same_chances():
    X, y = shifted(10, 4, 1)(np.random.default_rng(0), 40)
    model = FRiSAuto().fit(X, y)

    saved = skops.io.dumps(model)
    restored = skops.io.loads(saved, trusted=skops.io.get_untrusted_types(data=saved))

    assert (restored.predict_proba(X) == model.predict_proba(X)).all()
