"""A candidate fitted to a whole table, without a look at its classes."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.pipeline import Pipeline

from intan.arrays import Floats, Ints
from intan.data import Data
from intan.evaluation.fitted import Decisions, FittedModel
from intan.evaluation.pipeline import Steps, fit_method, fit_preparation, set_aside
from intan.evaluation.plan import Candidate
from intan.evaluation.splits import Splits
from intan.messages import Refusal, counted, phrase
from intan.methods.cluster_count.groups import find_groups
from intan.methods.cluster_count.report import CountReport
from intan.methods.cluster_count.study import count_groups
from intan.methods.clustering.base import count_distinct
from intan.methods.clustering.quick import quick_count
from intan.notices import Progress, notify

COUNT = "n_clusters"

ALL_ROWS_EQUAL = phrase(
    "clustering_all_rows_equal", "All rows have the same feature values, so there is nothing to group."
)
COUNT_CHOSEN = counted(
    "clustering_count_chosen",
    "No number of clusters was given and this method cannot find it. It was asked for {count} cluster, "
    "the number at which round clusters fit the data best (by silhouette).",
    "No number of clusters was given and this method cannot find it. It was asked for {count} clusters, "
    "the number at which round clusters fit the data best (by silhouette).",
)
COUNT_OF_GROUPS = counted(
    "clustering_count_of_groups",
    "No number of clusters was given and this method cannot find it. It was asked for {count} cluster, "
    "as many as the table has groups.",
    "No number of clusters was given and this method cannot find it. It was asked for {count} clusters, "
    "as many as the table has groups.",
)


def takes_count(candidate: Candidate) -> bool:
    return COUNT in candidate.entry.defaults


@dataclass(frozen=True)
class Prepared:
    """A table as one candidate's method sees it, ready to be clustered many times."""

    data: Data
    candidate: Candidate
    seed: int
    steps: Steps
    X: Floats

    def fitted(self, X: Floats, n_clusters: int | None = None) -> Any:
        """The method alone, fitted on prepared rows; with ``n_clusters`` in place of the candidate's own."""
        candidate = self.candidate.with_values({} if n_clusters is None else {COUNT: n_clusters})
        return fit_method(candidate, self.data, np.arange(len(X)), self.seed, self.steps, X)

    def labels(self, X: Floats, n_clusters: int | None = None) -> Ints:
        return np.asarray(self.fitted(X, n_clusters).labels_, dtype=np.intp)

    def pipeline(self, splits: Splits) -> Pipeline:
        """Fitted on every row. A number of clusters neither given nor found is chosen, with a notice."""
        count = None
        given = any(self.candidate.params.get(name) is not None for name in (COUNT, "radius"))
        if takes_count(self.candidate) and not given and "finds_k" not in self.candidate.entry.capabilities:
            groups = int(splits.arrays.get("group_count", 1))
            count = groups if groups > 1 else quick_count(self.X, self.seed)
            notify((COUNT_OF_GROUPS if groups > 1 else COUNT_CHOSEN)(count=count))
        return Pipeline([*self.steps, ("method", self.fitted(self.X, count))])


def prepare(candidate: Candidate, data: Data, seed: int, *, always_fill: bool = False) -> Prepared:
    blind = replace(data, y=None, classes=(), groups=None)
    steps, X = fit_preparation(candidate, blind, np.arange(len(data.X)), seed, always_fill=always_fill)
    if count_distinct(X, 2) < 2:
        raise Refusal(ALL_ROWS_EQUAL())
    return Prepared(blind, candidate, seed, steps, X)


TAKES_NO_COUNT = phrase(
    "count_takes_no_count", "{method} cannot be told how many clusters to make. Choose another method."
)


def how_many_groups(
    data: Data, candidate: Candidate, max_clusters: int | None, seed: int, progress: Progress
) -> CountReport:
    """The candidate's own number of clusters is ignored, and so are the table's classes."""
    if not takes_count(candidate) or "categories" in candidate.entry.capabilities:
        raise Refusal(TAKES_NO_COUNT(method=candidate.entry.title), "algorithm")
    prepared = prepare(candidate, data, seed)
    groups = find_groups(data.X, sorted(data.levels), seed)
    return count_groups(
        prepared.X, prepared.labels, groups=groups, max_clusters=max_clusters, seed=seed, progress=progress
    )


def as_clustered(data: Data, candidates: Iterable[Candidate]) -> Data:
    """Without the categories, unless a candidate measures distances by them, since they look like groups."""
    if not set_aside(data, Candidate("kmeans", categories=any(each.categories for each in candidates))):
        return data
    kept = [at for at in range(data.X.shape[1]) if at not in data.levels]
    names = [data.feature_names[at] for at in kept]
    return Data(data.X[:, kept], names, y=data.y, classes=data.classes, sites=data.sites)


class Clusterer(FittedModel):
    def _decided(self, X: Any) -> Decisions:
        method = self.pipeline[-1]
        sure = method.confidence(X) if hasattr(method, "confidence") else np.full(len(X), np.nan)
        return Decisions(np.asarray(method.predict(X), dtype=np.intp), sure)

    def named(self, decisions: Decisions) -> dict[str, NDArray[Any]]:
        return {"cluster": decisions.labels + 1, "confidence": decisions.reliability}
