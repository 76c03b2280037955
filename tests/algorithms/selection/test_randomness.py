import numpy as np
import pytest

from intan import AnovaSelector, FRiSCommittee, FRiSStolp
from intan.messages import Refusal
from intan.methods.selection.randomness import non_randomness
from intan.statistics.resampled import shuffled_classes


def test_a_real_signal_beats_every_shuffle():
    y = np.arange(40) % 2
    X = np.random.default_rng(0).normal(size=(40, 200))
    X[:, :5] += 2 * y[:, None]
    committee = FRiSCommittee().fit(X, y)

    result = non_randomness(committee, X, y, shuffles=19)

    assert result.observed == committee.criterion_ > max(result.shuffled)
    assert result.p_value == 1 / 20


def test_pure_noise_is_seldom_called_real():
    rng, y = np.random.default_rng(0), np.arange(20) % 2

    p_values = [
        non_randomness(
            AnovaSelector(n_features=3), rng.normal(size=(20, 100)), y, shuffles=9, seed=seed
        ).p_value
        for seed in range(60)
    ]

    assert np.mean(p_values) == pytest.approx(0.55, abs=0.11)  # Three standard errors of a uniform p.


def test_repeated_measurements_of_noise_are_not_mistaken_for_signal():
    groups = np.repeat(np.arange(16), 5)
    tables = np.random.default_rng(0).normal(size=(10, 16, 100))[:, groups]

    def mean_p_value(**design):
        return np.mean(
            [non_randomness(AnovaSelector(), X, groups % 2, shuffles=9, **design).p_value for X in tables]
        )

    assert mean_p_value() == pytest.approx(0.1)
    assert mean_p_value(groups=groups) > 0.3


def test_a_mixed_group_keeps_its_own_labels():
    groups, y = np.tile([7, 3], 20), np.tile([0, 2, 1, 3], 10)

    labels = shuffled_classes(y, groups, np.random.default_rng(0))

    assert np.bincount(labels[groups == 7]).tolist() == [10, 10]
    assert (labels != y).any()


def test_a_method_that_chooses_no_features_is_refused():
    with pytest.raises(Refusal, match="no choice to test"):
        non_randomness(FRiSStolp(), np.eye(4), np.array([0, 0, 1, 1]))
