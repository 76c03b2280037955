"""Any scikit-learn estimator as a candidate. It runs unconfined, so only on its owner's machine."""

from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClusterMixin, clone
from sklearn.pipeline import Pipeline
from sklearn.utils import get_tags
from sklearn.utils.metaestimators import available_if

from intan.arrays import NOISE, Floats, Ints
from intan.catalogue import Entry
from intan.catalogue.entry import Capability, Role
from intan.evaluation.plan import Candidate
from intan.messages import VERBATIM, Message


@dataclass(frozen=True, kw_only=True)
class LocalCandidate(Candidate):
    estimator: Any = field(compare=False)
    role: Role

    @classmethod
    def of(cls, estimator: Any, role: Role, label: str | None = None) -> Self:
        label = label or " ".join(repr(estimator).split())
        return cls(type(estimator).__name__, label=label, estimator=estimator, role=role)

    @property
    def in_catalogue(self) -> bool:
        return False

    @property
    def entry(self) -> Entry:
        held: dict[Capability, str] = {"probabilities": "predict_proba", "new_objects": "predict"}
        tags = get_tags(self.estimator) if isinstance(self.estimator, BaseEstimator) else None
        unscaled = isinstance(self.estimator, Pipeline) or (tags and tags.input_tags.positive_only)
        return _LocalEntry(
            key=self.algorithm,
            task=self.role,
            name=self.label or self.algorithm,
            **dict.fromkeys(("estimator", "idea", "wins", "loses", "citation"), ""),  # type: ignore[arg-type]
            origin="uploaded",
            scaling="none" if unscaled else "standard",
            capabilities=frozenset(name for name, method in held.items() if hasattr(self.estimator, method)),
            original=self.estimator,
        )


def estimator_type(estimator: Any) -> str | None:
    """As scikit-learn's tags name it, also for a class that has none."""
    if hasattr(estimator, "fit_predict"):
        return "clusterer"
    return get_tags(estimator).estimator_type if isinstance(estimator, BaseEstimator) else None


@dataclass(frozen=True, kw_only=True)
class _LocalEntry(Entry):
    original: Any

    def __post_init__(self) -> None:
        """A user's name for a method is no phrase to be translated."""

    @property
    def title(self) -> Message:
        return VERBATIM(text=self.name)

    def load(self) -> Any:
        return type(self.original)

    def create(self, *, random_state: int | None = None, **params: Any) -> Any:
        """An unfitted copy, with the plan's seed wherever its owner left none."""
        estimator = clone(self.original, safe=False)
        if isinstance(estimator, BaseEstimator):
            unset = (name for name, value in estimator.get_params().items() if value is None)
            estimator.set_params(**{name: random_state for name in unset if name.endswith("random_state")})
        return _Partition(estimator) if estimator_type(estimator) == "clusterer" else estimator


class _Partition(ClusterMixin, BaseEstimator):
    """Mixtures and pipelines keep no ``labels_``, and may leave a cluster's number unused."""

    def __init__(self, clusterer: Any) -> None:
        self.clusterer = clusterer

    def fit(self, X: Floats, y: None = None) -> Self:
        labels = self.clusterer.fit_predict(X)
        self.found_ = np.setdiff1d(labels, [NOISE])
        self.labels_ = self._numbered(labels)
        return self

    @available_if(lambda self: hasattr(self.clusterer, "predict"))
    def predict(self, X: Floats) -> Ints:
        return self._numbered(self.clusterer.predict(X))

    def _numbered(self, labels: Ints) -> Ints:
        return np.where(np.isin(labels, self.found_), np.searchsorted(self.found_, labels), NOISE)
