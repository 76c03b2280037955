"""Generalised features, which are features and their products, and the search for the best pair of them."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from intan.arrays import Floats, Mask
from intan.messages import phrase
from intan.methods.half_planes.criteria import interval
from intan.notices import notify

Term = list[int]  # One feature, or two to be multiplied.

MOST_MULTIPLIED = 60
MOST_SEARCHED = 1000
BLOCK_ROWS = 2000
SINGULAR = 1e-10

PRODUCTS_OF_BEST = phrase(
    "half_plane_products_of_best",
    "Products were formed only among the features that are best by the interval criterion: "
    "{best} of {features}.",
)
SEARCHED_BEST = phrase(
    "half_plane_searched_best",
    "The search for a pair looked only at the features that are best by the interval criterion: "
    "{best} of {features}.",
)


def generalised_features(X: Floats, first: Mask, *, products: bool, squares: bool) -> list[Term]:
    """The terms worth searching: single features first, so that they win ties."""
    features = X.shape[1]
    best = np.arange(features)
    if features > MOST_MULTIPLIED:
        best = np.argsort(-interval(X, first), kind="stable")
    if features > MOST_SEARCHED:
        notify(SEARCHED_BEST(best=MOST_SEARCHED, features=features))
    if features > MOST_MULTIPLIED and (products or squares):
        notify(PRODUCTS_OF_BEST(best=MOST_MULTIPLIED, features=features))
    singles, factors = (sorted(best[:most].tolist()) for most in (MOST_SEARCHED, MOST_MULTIPLIED))
    return [
        *([feature] for feature in singles),
        *([one, other] for one, other in combinations(factors, 2) if products),
        *([feature, feature] for feature in factors if squares),
    ]


def term_values(X: Floats, terms: Sequence[Term]) -> Floats:
    values = X[:, [term[0] for term in terms]]
    multiplied = [position for position, term in enumerate(terms) if len(term) == 2]
    values[:, multiplied] *= X[:, [terms[position][1] for position in multiplied]]
    return values


def best_pairs(X: Floats, first: Mask, terms: Sequence[Term], count: int) -> list[list[Term]]:
    """The pairs of terms whose discriminant has the largest Fisher criterion, best first.

    If every pair is collinear, the answer is the best single term.
    """
    (mean1, scatter1), (mean2, scatter2) = (_moments(X[side], terms) for side in (first, ~first))
    difference, scatter = mean1 - mean2, scatter1 + scatter2
    # A term that is constant within each class parts them perfectly; it must not pass for a collinear one.
    own = np.maximum(scatter.diagonal(), SINGULAR * difference**2)
    unit = np.sqrt(np.where(own > 0, own, np.inf))
    difference /= unit

    scores = np.full(scatter.shape, -np.inf)
    for one in np.flatnonzero(own > 0):
        later = slice(one + 1, None)
        correlation = scatter[one, later] / unit[one] / unit[later]
        determinant = 1 - correlation**2
        explained = (
            difference[one] ** 2
            - 2 * difference[one] * difference[later] * correlation
            + difference[later] ** 2
        )
        usable = (determinant > SINGULAR) & (own[later] > 0)
        np.divide(explained, determinant, out=scores[one, later], where=usable)

    # The best pairs all lie in rows whose own best reaches the count-th best row's.
    floor = np.sort(scores.max(axis=1))[-count:][0]
    ones, others = np.nonzero((scores >= floor) & (scores > -np.inf))
    order = np.argsort(-scores[ones, others].astype(np.float32), kind="stable")[:count]  # Rounding ties.
    pairs = np.column_stack([ones, others])[order].tolist() or [[int(np.abs(difference).argmax())]]
    return [[terms[position] for position in pair] for pair in pairs]


def _moments(X: Floats, terms: Sequence[Term]) -> tuple[Floats, Floats]:
    """The terms' mean and scatter matrix, without holding their values for all rows at once."""
    origin = term_values(X[:1], terms)[0]  # Keeps a constant term exactly zero through the sums.
    total, scatter = np.zeros(len(terms)), np.zeros((len(terms), len(terms)))
    for start in range(0, len(X), BLOCK_ROWS):
        values = term_values(X[start : start + BLOCK_ROWS], terms) - origin
        total += values.sum(axis=0)
        scatter += values.T @ values
    scatter -= np.outer(total, total / len(X))
    return origin + total / len(X), scatter
