import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.cross_decomposition import PLSRegression
from sklearn.datasets import load_wine
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import scale

from intan import PLSDA, ElasticNetClassifier, catalogue

WINE, KIND = scale(load_wine().data), load_wine().target


@pytest.mark.parametrize("l1_ratio", [0.5, 1.0])
@pytest.mark.parametrize("y", [KIND, KIND == 1], ids=["three", "two"])
def test_the_elastic_net_agrees_with_scikit_learn(y, l1_ratio):
    peer = LogisticRegression(
        C=1 / (0.03 * len(y)), l1_ratio=l1_ratio, solver="saga", max_iter=5000, tol=1e-6
    )

    ours = ElasticNetClassifier(l1_ratio=l1_ratio, penalty=0.03).fit(WINE, y)

    assert_allclose(ours.predict_proba(WINE), peer.fit(WINE, y).predict_proba(WINE), atol=0.005)


def test_the_lasso_finds_a_few_features_among_many_and_next_to_none_in_noise():
    X, y = np.random.default_rng(0).normal(size=(100, 300)), np.arange(100) % 2
    in_noise = catalogue.create("lasso").fit(X, y).explain()[0].features
    X[:, :3] += 1.5 * y[:, None]

    found = catalogue.create("lasso").fit(X, y).explain()[0].features

    assert set(found[:3]) == {0, 1, 2}
    assert len(found) < 40
    assert len(in_noise) < 5


def test_pls_da_agrees_with_scikit_learn():
    ours = PLSDA(n_components=3).fit(WINE, KIND)

    expected = PLSRegression(3, scale=False).fit(WINE, np.eye(3)[KIND]).predict(WINE)
    assert_allclose(ours.decision_function(WINE), expected, atol=1e-9)
    assert (ours.vip_**2).mean() == pytest.approx(1)


def test_pls_da_takes_more_components_to_cancel_shared_noise():
    random, y = np.random.default_rng(0), np.arange(120) % 2
    plain = random.normal(size=(120, 40)) + y[:, None] * random.choice([-0.5, 0.5], 40)
    drowned = plain + random.normal(0, 5, (120, 3)) @ random.normal(size=(3, 40))

    assert PLSDA().fit(plain, y).n_components_ <= 2
    assert PLSDA().fit(drowned, y).n_components_ >= 4
