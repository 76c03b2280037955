from dataclasses import replace
from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.optimize import check_grad
from scipy.spatial.distance import cdist, pdist
from sklearn.preprocessing import scale

from intan.messages import Refusal
from intan.methods.budget.solvers import Prices, Purchase, penalised_loss, solve_by_penalties, solve_exactly
from intan.methods.budget.spreads import Spreads, spreads_of

SPREADS = Spreads(
    between=np.array([[9.0, 1, 4, 2], [1, 8, 4, 2], [4, 4, 1, 3]]),
    within=np.array([[1.0, 2, 3, 4]] * 3),
    priors=np.array([0.6, 0.3, 0.1]),
)
PRICES = Prices(np.array([4.0, 3, 2, 1]), np.empty(0), np.empty((0, 4), dtype=bool))
EXAMPLE = Purchase(SPREADS, PRICES, budget=7, kept=np.zeros(4, dtype=bool))
SOLVERS = {
    "exact": lambda purchase: solve_exactly(purchase, seconds=60, gap=0),
    "penalty": lambda purchase: solve_by_penalties(purchase, np.random.RandomState(0)),
}


def numbers(solution):
    return (np.flatnonzero(solution.chosen) + 1).tolist()


def random_purchase(seed, objective):
    """Seven features of three classes. The first three share a fee, and the last must sometimes be kept."""
    rng = np.random.default_rng(seed)
    spreads = Spreads(rng.exponential(size=(3, 7)), rng.uniform(0.2, 2, (3, 7)), rng.dirichlet([2] * 3))
    money = 10.0 ** rng.integers(-2, 7)
    prices = Prices(rng.integers(0, 10, 7) * money, np.array([5 * money]), np.arange(7)[None] < 3)
    kept = (np.arange(7) == 6) & (rng.random() < 0.3)
    return Purchase(spreads, prices, rng.integers(9, 30) * money, kept, objective)


def best_by_brute_force(purchase):
    spreads, prices = purchase.spreads, purchase.prices
    sums = [
        (spreads.between[:, chosen].sum(axis=1), spreads.within[:, chosen].sum(axis=1))
        for chosen in map(np.array, product((False, True), repeat=7))
        if chosen.any()
        and chosen[purchase.kept].all()
        and prices.own[chosen].sum() + prices.fees[0] * chosen[:3].any() <= purchase.budget * (1 + 1e-9)
    ]
    maximin = max(between.min() for between, _ in sums)
    pairs = list(combinations(range(3), 2))
    chances = [spreads.priors[p] * spreads.priors[q] for p, q in pairs]
    return {
        "maximin": maximin,
        "priors": max(np.average(between, weights=chances) for between, _ in sums),
        "ratio": max(min(between / within[np.array(pairs)].mean(axis=1)) for between, within in sums),
        "compactness": -min(within.max() for between, within in sums if between.min() >= maximin / 2),
    }[purchase.objective]


@pytest.mark.parametrize(
    ("budget", "features", "value"),
    [
        (3, [3, 4], 4),
        (5, [2, 3], 5),
        (6, [2, 3, 4], 7),
        (7, [1, 2], 8),
        (8, [1, 2, 4], 11),
        (10, [1, 2, 3, 4], 12),
    ],
)
def test_the_example_worked_by_hand(budget, features, value):
    solution = SOLVERS["exact"](replace(EXAMPLE, budget=budget))

    assert (numbers(solution), EXAMPLE.merit(solution.chosen), solution.proven) == (features, value, True)


@pytest.mark.parametrize("solver", SOLVERS)
def test_priors_change_the_example(solver):
    purchase = replace(EXAMPLE, objective="priors")

    solution = SOLVERS[solver](purchase)

    assert numbers(solution) == [1, 3, 4]
    assert purchase.merit(solution.chosen) == pytest.approx(12.444, abs=5e-4)


@pytest.mark.parametrize("objective", ["maximin", "priors", "ratio", "compactness"])
@given(seed=st.integers(0, 10_000))
def test_the_exact_solver_matches_brute_force(objective, seed):
    purchase = random_purchase(seed, objective)

    solution = SOLVERS["exact"](purchase)

    assert purchase.merit(solution.chosen) == pytest.approx(best_by_brute_force(purchase))
    assert solution.proven


def test_the_penalty_method_keeps_the_budget_and_beats_filling_by_worth():
    shares = []
    for seed in range(10):
        purchase = random_purchase(seed, "maximin")
        purchase = replace(purchase, prices=replace(purchase.prices, fees=np.zeros(1)))

        chosen, greedy = SOLVERS["penalty"](purchase).chosen, purchase.fill(purchase.by_worth)

        assert purchase.prices.of(chosen) <= purchase.budget * (1 + 1e-9)
        assert chosen[purchase.kept].all()
        shares.append(
            np.array([purchase.merit(greedy), purchase.merit(chosen)]) / best_by_brute_force(purchase)
        )
    by_worth, by_penalties = np.mean(shares, axis=0)
    assert by_worth < by_penalties <= 1


def test_the_penalty_gradient_is_the_slope_of_its_loss():
    arguments = (SPREADS.between, PRICES.own / 3, 10.0)
    loss, gradient = (lambda point, part=part: penalised_loss(point, *arguments)[part] for part in (0, 1))

    assert check_grad(loss, gradient, np.array([0.3, 0.9, 0.5, 0.2, 8.0])) < 1e-3


def test_filling_pays_a_shared_fee_once():
    prices = Prices(np.ones(4), np.array([5.0]), np.array([[True, True, False, True]]))

    assert replace(EXAMPLE, prices=prices).fill(np.arange(4)).tolist() == [True, True, False, False]


def test_a_ceiling_rules_out_wide_classes():
    assert numbers(SOLVERS["exact"](replace(EXAMPLE, budget=10, ceiling=3))) == [1, 2]


@pytest.mark.parametrize(
    ("solver", "change", "remedy"),
    [
        ("exact", {"objective": "compactness", "floor": 9}, "Lower the floor to 8 or less"),
        ("exact", {"ceiling": 0.5}, "Raise the ceiling to 1 or more"),
        ("penalty", {"objective": "ratio"}, "Use the exact solver"),
    ],
)
def test_an_impossible_demand_is_refused_with_what_is_possible(solver, change, remedy):
    with pytest.raises(Refusal, match=remedy):
        SOLVERS[solver](replace(EXAMPLE, **change))


@pytest.mark.parametrize("objective", ["maximin", "ratio"])
def test_without_time_the_answer_is_affordable_but_not_called_proven(objective):
    rng = np.random.default_rng(0)
    spreads = Spreads(rng.exponential(size=(45, 300)), np.ones((10, 300)), np.ones(10))
    prices = Prices(rng.uniform(1, 20, 300), np.empty(0), np.empty((0, 300), dtype=bool))

    solution = solve_exactly(Purchase(spreads, prices, 900, np.zeros(300, dtype=bool), objective), 1e-9, 0)

    assert 0 < prices.of(solution.chosen) <= 900
    assert not solution.proven


def test_spreads_are_mean_squared_distances_between_standardised_objects():
    X, codes = np.random.default_rng(0).normal(5, 3, (15, 3)), np.repeat([0, 1, 2], [3, 5, 7])
    classes = [scale(X)[codes == code] for code in range(3)]

    spreads = spreads_of(X, codes, np.zeros(3, dtype=int), "rms", np.ones(3))

    assert_allclose(spreads.within[:, 0], [pdist(rows, "sqeuclidean").mean() for rows in classes])
    assert_allclose(
        spreads.between[:, 0], [cdist(*pair, "sqeuclidean").mean() for pair in combinations(classes, 2)]
    )
