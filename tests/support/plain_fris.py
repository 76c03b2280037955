"""The FRiS definitions written as plainly as possible, to check the fast code against."""

import numpy as np
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

LINE = np.array([[0.0], [1], [3], [6], [8], [12]])
LINE_CLASSES = np.array([0, 0, 0, 1, 1, 1])


@st.composite
def tables(draw, most_features=5):
    """Small tables, half of them on a coarse grid, so that ties, duplicates and lone objects occur."""
    rng = np.random.default_rng(draw(st.integers(0, 10**6)))
    classes = draw(st.integers(2, 4))
    shape = draw(st.integers(classes, 24)), draw(st.integers(1, most_features))
    X = rng.integers(0, 4, shape).astype(float) if draw(st.booleans()) else rng.normal(size=shape)
    return X, rng.permutation([*range(classes), *rng.integers(0, classes, shape[0] - classes)])


def ratio(top, bottom):
    return top / bottom if bottom else 0.0


def F(own, rival):
    return ratio(rival - own, rival + own)


def first_best(items, score):
    best = max(map(score, items))
    return next(item for item in items if score(item) >= best - 1e-12)


def stage_one(D, y, threshold=0.0):
    """Each stolp, in the order found, with its cluster and gain."""
    to_rival = [D[a, y != y[a]].min() for a in range(len(y))]
    found = []
    for label in np.unique(y):
        pool = list(np.flatnonzero(y == label))
        while pool:
            protected = {
                s: {a: f for a in pool if a != s and (f := F(D[a, s], to_rival[a])) > threshold + 1e-12}
                for s in pool
            }
            gains = {s: sum(protected[s].values()) for s in pool}
            winner = first_best(pool, gains.get)
            found.append((winner, {winner, *protected[winner]}, gains[winner]))
            pool = [a for a in pool if a not in found[-1][1]]
    return found


def stolps(D, y, threshold=0.0):
    found = stage_one(D, y, threshold)
    first = [stolp for stolp, _, _ in found]
    home = [min((s for s in first if y[s] == y[a]), key=D[a].round(12).item) for a in range(len(y))]
    to_rival = [min(D[a, s] for s in first if y[s] != y[a]) for a in range(len(y))]
    moved = []
    for stolp, cluster, _ in found:
        members = [a for a in range(len(y)) if home[a] == stolp]
        totals = {s: sum(F(D[a, s], to_rival[a]) for a in members) for s in members}
        moved.append(first_best(members, totals.get) if members and set(members) != cluster else stolp)
    return moved


def own_and_rival(D, y, a, k):
    """Leave-one-out mean distances to the k nearest of the object's class and of the nearest rival."""
    rival = min(np.sort(D[a, y == label])[:k].mean() for label in set(y) - {y[a]})
    mates = np.sort(D[a, (y == y[a]) & (np.arange(len(y)) != a)])[:k]
    return mates.mean() if len(mates) else rival, rival


def criterion(name, X, y, k=1):
    D, objects, classes = cdist(X, X), range(len(y)), np.unique(y)
    if name == "fisher":
        means = np.array([X[y == label].mean(axis=0) for label in classes])[y]
        return ((means - X.mean(axis=0)) ** 2).sum() / (((X - means) ** 2).sum() + 1e-12)
    if name in ("compactness", "stolp_similarity"):
        kept = np.isin(objects, stolps(D, y))
        terms = np.array([F(D[a, kept & (y == y[a])].min(), D[a, kept & (y != y[a])].min()) for a in objects])
        if name == "stolp_similarity":
            return np.mean([np.where(kept, 0, terms)[y == label].mean() for label in classes])
        parts = [(terms[y == label], kept[y == label].sum()) for label in classes]
        return np.mean([(part.sum() - count) / (count * len(part)) for part, count in parts])
    span = np.ptp(D[np.triu_indices(len(y), 1)])
    term, neighbours = {
        "fs": (F, k),
        "nearest_neighbour": (lambda own, rival: (1 + np.sign(rival - own)) / 2, 1),
        "relief": (lambda own, rival: ratio(rival - own, span), 1),
        "silhouette": (lambda own, rival: ratio(rival - own, max(own, rival)), len(y)),
    }[name]
    terms = np.array([term(*own_and_rival(D, y, a, neighbours)) for a in objects])
    return np.mean([terms[y == label].mean() for label in classes])
