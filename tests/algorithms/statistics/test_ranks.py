import numpy as np
import pytest
from scipy import stats

from intan.statistics.ranks import cliques, friedman_p, ranks_within_tables, tables_needed, wilcoxon
from intan.statistics.resampled import permutation_p


@pytest.mark.parametrize("seed", range(5))
def test_friedman_follows_its_formula_on_tied_scores(seed):
    scores = np.random.default_rng(seed).integers(4, size=(12, 4)) / 10
    centred = stats.rankdata(scores, axis=1) - 2.5
    statistic = 3 * (centred.sum(axis=0) ** 2).sum() / (centred**2).sum()

    assert friedman_p(ranks_within_tables(scores)) == pytest.approx(stats.chi2.sf(statistic, 3))


@pytest.mark.parametrize("seed", range(5))
def test_wilcoxon_agrees_with_scipy(seed):
    random = np.random.default_rng(seed)
    for differences in (random.normal(0.3, size=25), random.integers(-2, 5, size=8) / 8):
        expected = stats.wilcoxon(differences, zero_method="pratt").pvalue

        assert wilcoxon(differences)[0] == pytest.approx(expected)


def test_a_difference_of_rounding_is_a_tie():
    scores = np.tile([0.1 + 0.2, 0.3, 0.3], (8, 1))

    assert friedman_p(ranks_within_tables(scores)) == 1
    assert wilcoxon(scores[:, 0] - scores[:, 1]) == (1, False)


def test_the_tables_needed_follow_from_the_smallest_exact_p():
    assert [tables_needed(methods * (methods - 1) // 2) for methods in (2, 3, 5, 10)] == [6, 7, 9, 11]


def test_a_permutation_p_counts_the_real_table_and_ties():
    assert permutation_p(0.1 + 0.2, [0.3, 0.4, 0.2, 0.1]) == 3 / 5


def test_cliques_are_the_longest_runs_without_a_differing_pair():
    differ = np.zeros((5, 5), dtype=bool)
    differ[0, 2] = differ[0, 3] = differ[:4, 4] = True

    assert cliques(differ) == [(0, 1), (1, 3)]
