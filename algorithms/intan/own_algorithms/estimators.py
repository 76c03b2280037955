"""Stand-ins for uploaded code in a pipeline.

Nothing outlives a confined process, so a fitted stand-in is only its training rows: each prediction
fits again.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, ClusterMixin, RegressorMixin
from sklearn.feature_selection import SelectorMixin
from sklearn.utils.metaestimators import available_if

from intan.arrays import NOISE, Floats, Ints, Mask
from intan.messages import N_, Refusal, phrase
from intan.own_algorithms.description import Description, with_printed
from intan.own_algorithms.exchange import RUNNER, Answer, Question

CLUSTERS = range(NOISE, 2**31)

CLASS_NUMBERS = phrase("upload_class_numbers", "a class of the training rows: {classes:or}")
CLUSTER_NUMBERS = phrase("upload_cluster_numbers", "a cluster's number from 0, or -1 for noise")
KNOWN_CLUSTERS = phrase("upload_known_clusters", "a cluster that it found in the training rows")
KEEP_OR_DROP = phrase("upload_keep_or_drop", "1 to keep the feature or 0 to drop it")
NOTHING_KEPT = phrase("upload_nothing_kept", "{method} kept no feature. Expected at least one.")


class _Sandboxed(BaseEstimator):
    def __init__(self, algorithm: Description, params: dict[str, Any], random_state: int) -> None:
        self.algorithm = algorithm
        self.params = params
        self.random_state = random_state

    @contextmanager
    def _ask(
        self, train: Floats, targets: NDArray[Any] | None = None, test: Floats | None = None
    ) -> Iterator[Answer]:
        """Check the answer inside the block, so that a refusal comes with what the code printed."""
        answer = RUNNER.get()(Question(self.algorithm, self.params, self.random_state, train, targets, test))
        self.sandbox_seconds_ = answer.seconds
        try:
            yield answer
        except Refusal as refusal:
            raise Refusal(with_printed(refusal.message, answer.printed)) from refusal


class SandboxedClassifier(ClassifierMixin, _Sandboxed):
    def fit(self, X: Floats, y: Ints) -> Self:
        self.X_, self.y_, self.classes_ = X, y, np.unique(y)
        self._latest: tuple[Floats, Ints, Floats] | None = None
        return self

    def predict(self, X: Floats) -> Ints:
        return self._predictions(X)[0]

    @available_if(lambda self: self.algorithm.scores == "probabilities")
    def predict_proba(self, X: Floats) -> Floats:
        return self._predictions(X)[1]

    @available_if(lambda self: self.algorithm.scores == "decisions")
    def decision_function(self, X: Floats) -> Floats:
        return self._predictions(X)[1]

    def _predictions(self, X: Floats) -> tuple[Ints, Floats]:
        """Classes and scores are asked for one after the other, and come from one fit."""
        if self._latest is None or not np.array_equal(self._latest[0], X):
            test, places = _in_neutral_order(X)
            known = self.classes_.tolist()
            with self._ask(self.X_, self.y_, test) as answer:
                values = answer.values(len(test), N_("one class for each test row"))
                labels = answer.whole_numbers(values, known, CLASS_NUMBERS(classes=known))
                scores = np.empty((len(test), 0))
                if self.algorithm.scores != "none":
                    chances = self.algorithm.scores == "probabilities"
                    scores = answer.score_table(len(test), len(known), chances=chances)
            self._latest = np.array(X), labels[places], scores[places]
        return self._latest[1:]


class SandboxedRegressor(RegressorMixin, _Sandboxed):
    def fit(self, X: Floats, y: Floats) -> Self:
        self.X_, self.y_ = X, y
        return self

    def predict(self, X: Floats) -> Floats:
        test, places = _in_neutral_order(X)
        with self._ask(self.X_, self.y_, test) as answer:
            return answer.numbers(answer.values(len(test), N_("one number for each test row")))[places]


class SandboxedClusterer(ClusterMixin, _Sandboxed):
    def fit(self, X: Floats, y: None = None) -> Self:
        self.X_ = X
        self.labels_ = self._clusters(None)
        return self

    @property
    def n_clusters(self) -> int | None:
        return self.params.get("n_clusters")

    @available_if(lambda self: self.algorithm.new_objects)
    def predict(self, X: Floats) -> Ints:
        return self._clusters(X)[len(self.X_) :]

    def _clusters(self, test: Floats | None) -> Ints:
        """Of the training rows and then the test rows, numbered from 0 with none skipped."""
        fitted = len(self.X_)
        with self._ask(self.X_, test=test) as answer:
            values = answer.values(
                fitted + (0 if test is None else len(test)), N_("one cluster for each row")
            )
            labels = answer.whole_numbers(values, CLUSTERS, CLUSTER_NUMBERS())
            found = np.setdiff1d(labels[:fitted], [NOISE])
            answer.whole_numbers(values, {NOISE, *found.tolist()}, KNOWN_CLUSTERS())
        return np.where(labels == NOISE, NOISE, np.searchsorted(found, labels))


class SandboxedSelector(SelectorMixin, _Sandboxed):
    def fit(self, X: Floats, y: Ints) -> Self:
        self.n_features_in_ = X.shape[1]
        with self._ask(X, y) as answer:
            values = answer.values(X.shape[1], N_("one value for each feature"))
            self.support_ = answer.whole_numbers(values, (0, 1), KEEP_OR_DROP()).astype(bool)
            if not self.support_.any():
                raise Refusal(NOTHING_KEPT(method=answer.method))
        return self

    def _get_support_mask(self) -> Mask:
        return self.support_


def _in_neutral_order(X: Floats) -> tuple[Floats, Ints]:
    """The distinct rows, and each row's place among them.

    Tables are often sorted by class, and then the order of the test rows would give their classes away.
    """
    X = np.ascontiguousarray(X, dtype=np.float64)
    whole_rows = X.view(f"V{X.itemsize * X.shape[1]}").ravel()
    _, firsts, places = np.unique(whole_rows, return_index=True, return_inverse=True)
    return X[firsts], places
