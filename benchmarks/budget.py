"""The budget solvers against brute force and each other, and what the two measures buy on the Pima table."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
from sklearn.model_selection import RepeatedStratifiedKFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from benchmarks.measure import Row, cpu_seconds, print_table, public_data
from intan.arrays import Mask
from intan.catalogue import create, get
from intan.methods.budget.solvers import Prices, Purchase, solve_by_penalties, solve_exactly
from intan.methods.budget.spreads import spreads_of

PROBLEMS = 40


def gaussian_purchase(seed: int, features: int, classes: int) -> Purchase:
    """Classes of 30 objects, whole costs from 1 to 20, 30% of their total to spend, the book's measure."""
    rng = np.random.default_rng(seed)
    codes = np.repeat(np.arange(classes), 30)
    centres, widths = rng.normal(size=(classes, features)), rng.uniform(0.5, 2, (classes, features))
    X = rng.normal(centres[codes], widths[codes])
    spreads = spreads_of(X, codes, np.arange(features), "rms", rng.dirichlet([3] * classes))
    prices = Prices(rng.integers(1, 21, features).astype(float), np.empty(0), np.empty((0, features), bool))
    return Purchase(spreads, prices, 0.3 * prices.total, np.zeros(features, dtype=bool))


def brute_force(purchase: Purchase) -> float:
    subsets = np.array(list(product((False, True), repeat=len(purchase.kept))))[1:]
    subsets = subsets[subsets @ purchase.prices.own <= purchase.budget + 1e-9]
    if purchase.objective == "compactness":
        narrowest = (subsets @ purchase.spreads.between.T).min(axis=1)
        subsets = subsets[narrowest >= narrowest.max() / 2]
    return max(map(purchase.merit, subsets))


def small_problems() -> Iterator[Row]:
    purchases = [gaussian_purchase(seed, 14, 4) for seed in range(PROBLEMS)]
    solvers = [
        *((f"Exact, {name}", name, _exact) for name in ("maximin", "priors", "ratio", "compactness")),
        ("Penalty method, maximin", "maximin", _penalties),
        ("Filling by worth, maximin", "maximin", lambda purchase: purchase.fill(purchase.by_worth)),
    ]
    for title, objective, solve in solvers:
        posed = [replace(purchase, objective=objective) for purchase in purchases]
        shares = np.array([purchase.merit(solve(purchase)) / brute_force(purchase) for purchase in posed])
        yield title, int(np.isclose(shares, 1).sum()), f"{shares.mean():.1%}", f"{shares.min():.1%}"


def large_problem(features: int, classes: int) -> Row:
    purchase, found = gaussian_purchase(0, features, classes), []
    exact = cpu_seconds(lambda: found.append(solve_exactly(purchase, 10, 1e-4)), repeats=1)
    penalty = cpu_seconds(lambda: found.append(_penalties(purchase)), repeats=1)
    best, approximate = purchase.merit(found[0].chosen), purchase.merit(found[1])
    gap = "proven" if found[0].proven else f"{found[0].bound / best - 1:.2%}"
    return f"{features:,}", classes, exact, gap, penalty / exact, f"{approximate / best:.1%}"


def pima() -> Iterator[Row]:
    table = pd.read_csv(public_data() / "uci/pima.csv")
    labels = table.pop("class")
    listed = pd.read_csv(public_data() / "uci/pima.costs.csv").astype(object).replace(np.nan, None)
    parameter = get("budget").parameter("costs")
    costs = parameter.arguments(parameter.checked(listed.to_dict("records")), list(table))
    folds = RepeatedStratifiedKFold(n_splits=5, n_repeats=2, random_state=0)
    for measure, budget in (("rms", 19), ("mean_gap", 19), ("mean_gap", 50)):
        selector = create("budget", measure=measure, budget=budget, **costs).fit(table, labels)
        pipeline = make_pipeline(StandardScaler(), selector, create("rms_rule"))
        accuracy = cross_val_score(pipeline, table, labels, cv=folds).mean()
        bought = ", ".join(selector.get_feature_names_out())
        yield f"`{measure}`", budget, bought, f"{selector.objective_:.4f}", f"{accuracy:.1%}"


def _exact(purchase: Purchase) -> Mask:
    return solve_exactly(purchase, 60, 0).chosen


def _penalties(purchase: Purchase) -> Mask:
    return solve_by_penalties(purchase, np.random.RandomState(0)).chosen


def main() -> None:
    header = ["Solver", f"Optimal, of {PROBLEMS}", "Mean share of the optimum", "Worst"]
    print_table("Against brute force: 14 features, 4 classes", header, small_problems())
    header = [
        "Features",
        "Classes",
        "Exact, CPU seconds",
        "Gap left",
        "Penalty time ÷ exact",
        "Penalty value",
    ]
    sizes = product((20, 200, 2000), (4, 10))
    print_table("Larger maximin problems", header, (large_problem(*size) for size in sizes))
    print_table("Pima with its costs", ["Measure", "Budget", "Bought", "Criterion", "Accuracy"], pima())


if __name__ == "__main__":
    main()
