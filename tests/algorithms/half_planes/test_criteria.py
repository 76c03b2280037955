from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from intan.methods.half_planes import criteria

VALUES = np.array([[5.0], [8], [9], [1], [2], [3], [7]])
FIRST = np.arange(7) < 3


def tied_table(seed):
    rng = np.random.default_rng(seed)
    first = rng.permutation(np.arange(12) < rng.integers(2, 11))
    return rng.integers(0, 6, (12, 4)).astype(float), first


def interval_by_counting_pairs(values, first):
    alike = [pair for side in (first, ~first) for pair in combinations(values[side], 2)]
    unlike = list(product(values[first], values[~first]))
    return max(
        np.mean([(a <= cut) == (b <= cut) for a, b in alike])
        * np.mean([(a <= cut) != (b <= cut) for a, b in unlike])
        for cut in values
    )


def test_the_example_worked_by_hand():
    scores, cuts = criteria.best_cuts(VALUES, FIRST)

    assert criteria.density(VALUES, FIRST) == pytest.approx([0.2013], abs=5e-5)
    assert criteria.fisher(VALUES, FIRST) == pytest.approx([0.5668], abs=5e-5)
    assert scores == pytest.approx([14 / 18 * 8 / 12])
    assert cuts == [7.5]


@given(st.integers(0, 10_000))
def test_the_interval_criterion_agrees_with_counting_pairs(seed):
    X, first = tied_table(seed)

    assert_allclose(criteria.interval(X, first), [interval_by_counting_pairs(x, first) for x in X.T])


@given(st.integers(0, 10_000))
def test_density_is_the_ratio_of_own_to_rival_deviations(seed):
    X, first = tied_table(seed)
    means = np.array([X[~first].mean(axis=0), X[first].mean(axis=0)])
    own, rival = (((X - means[side.astype(int)]) ** 2).sum(axis=0) for side in (first, ~first))

    assert_allclose(criteria.density(X, first), own / rival)


def test_a_constant_is_worthless_and_a_copy_of_the_class_is_perfect():
    X = np.column_stack([np.full(7, 0.1), np.where(FIRST, 0.1, 0.7)])

    assert criteria.density(X, FIRST).tolist() == [1, 0]
    assert criteria.fisher(X, FIRST).tolist() == [0, np.inf]
    assert criteria.interval(X, FIRST).tolist() == [0, 1]


def test_the_lowest_of_equal_cuts_wins():
    _, cuts = criteria.best_cuts(np.arange(4.0)[:, None], np.array([True, False, True, False]))

    assert cuts == [0.5]


def test_several_classes_average_their_pairs():
    X, codes = np.array([[0.0], [0], [1], [1], [1], [1]]), np.repeat([0, 1, 2], 2)

    assert criteria.over_class_pairs(criteria.interval, X, codes) == pytest.approx([2 / 3])
