"""Linear classifiers that choose their own complexity on held-out rows: the elastic net and PLS-DA."""

import warnings
from collections.abc import Iterator
from inspect import signature
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import log_softmax, softmax
from sklearn import config_context
from sklearn.cross_decomposition import PLSRegression
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression, enet_path

from intan.arrays import Floats, Ints, Seed, first_best
from intan.messages import phrase
from intan.methods.base import ScoringClassifier, checked_new
from intan.methods.explanations import ChosenFeatures, Curve, Explanation, weightiest
from intan.methods.training import InnerSplits, labelled_rows, usable_splits

PENALTIES = np.geomspace(1, 1e-3, 19)  # As shares of the least one that leaves every weight zero.
PATIENCE = 3
NEWTON_STEPS = 25
LEAST_CURVATURE = 1e-3
NEARLY_FREE = 0.8  # A zero weight sits out a step unless its pull is this share of what would free it.
MOST_COMPONENTS = 15

PENALTY_CHOICE = phrase("curve_penalty_choice", "Choosing the penalty")
LOG_PENALTY = phrase("curve_log_penalty", "Logarithm of the penalty")
HELD_OUT_LOG_LOSS = phrase("curve_held_out_log_loss", "Log loss on held-out rows")
COMPONENT_CHOICE = phrase("curve_component_choice", "Choosing the number of components")
COMPONENTS = phrase("curve_components", "Components")
HELD_OUT_ERROR = phrase("curve_held_out_error", "Squared error on held-out rows")


class _Linear(ScoringClassifier):
    coef_: Floats  # Classes × features.
    intercept_: Floats

    def _scores(self, points: Floats) -> Floats:
        return points @ self.coef_.T + self.intercept_


class ElasticNetClassifier(_Linear):
    """Logistic regression whose penalty sets the weights of useless features to zero.

    It minimises the mean log loss plus penalty · (l1_ratio · Σ|w| + (1 − l1_ratio) · Σw² / 2).

    Parameters
    ----------
    l1_ratio : float, default=0.5
        1 is the lasso.
    penalty : float or None, default=None
        ``None`` takes the one with the least log loss on held-out rows.

    Attributes
    ----------
    penalty_ : float
    coef_ : ndarray of shape (n_classes, n_features_in_)
        Of two classes, the first has zeros.
    """

    def __init__(
        self, *, l1_ratio: float = 0.5, penalty: float | None = None, random_state: Seed = 0
    ) -> None:
        self.l1_ratio = l1_ratio
        self.penalty = penalty
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike, splits: InnerSplits | None = None) -> Self:
        points, self.classes_, codes = labelled_rows(self, X, y)
        members = np.eye(len(self.classes_))[codes]
        pulls = np.abs(points.T @ (members - members.mean(axis=0))).max() / len(codes)
        self.penalties_ = (pulls or 1) / self.l1_ratio * PENALTIES
        if self.penalty is None:
            self.losses_ = self._held_out_losses(points, codes, splits)
            self.penalty_ = float(self.penalties_[first_best(-self.losses_) if len(self.losses_) else 6])
        else:
            self.losses_, self.penalty_ = np.empty(0), self.penalty
        approach = np.r_[self.penalties_[self.penalties_ > self.penalty_], self.penalty_]
        *_, (self.coef_, self.intercept_) = _path(points, codes, approach, self.l1_ratio)
        return self

    def predict_proba(self, X: ArrayLike) -> Floats:
        return softmax(self._scores(checked_new(self, X)), axis=1)

    def explain(self) -> list[Explanation]:
        weights = np.abs(self.coef_).max(axis=0)
        kept = np.argsort(-weights, kind="stable")[: np.count_nonzero(weights)]
        tried, chosen = np.log10(self.penalties_[: len(self.losses_)]), float(np.log10(self.penalty_))
        titles = PENALTY_CHOICE(), LOG_PENALTY(), HELD_OUT_LOG_LOSS()
        curve = Curve(*titles, tried.tolist(), self.losses_.tolist(), chosen)
        return [ChosenFeatures(kept.tolist(), weights[kept].tolist()), *([curve] if len(tried) else [])]

    def _held_out_losses(self, points: Floats, codes: Ints, given: InnerSplits | None) -> Floats:
        """For ever smaller penalties, until they have stopped helping."""
        splits = usable_splits(given, codes, self.random_state)
        paths = [_path(points[train], codes[train], self.penalties_, self.l1_ratio) for train, _ in splits]
        losses: list[float] = []
        for fits in zip(*paths, strict=True):
            logs = [
                log_softmax(points[held] @ coef.T + intercept, axis=1)[np.arange(len(held)), codes[held]]
                for (coef, intercept), (_, held) in zip(fits, splits, strict=True)
            ]
            losses.append(-np.concatenate(logs).mean())
            if len(losses) - np.argmin(losses) > PATIENCE:
                break
        return np.array(losses)


def _path(points: Floats, codes: Ints, penalties: Floats, l1_ratio: float) -> Iterator[tuple[Floats, Floats]]:
    """The weights and intercepts for each penalty, by Newton steps that are each a least-squares elastic net.

    scikit-learn's own solver for this loss, SAGA, needs hundreds of passes over a wide table for each one.
    """
    members = np.eye(codes.max() + 1)[codes]
    coef, intercept = np.zeros((members.shape[1], points.shape[1])), np.log(members.mean(axis=0))
    scores, points = np.tile(intercept, (len(codes), 1)), np.asfortranarray(points)
    for penalty in penalties:
        tolerance = 1e-4 if penalty == penalties[-1] else 1e-2  # The others only lead there, or are judged.
        for _ in range(NEWTON_STEPS):
            before = softmax(scores, axis=1)
            for k in range(len(coef) == 2, len(coef)):
                chance = softmax(scores, axis=1)[:, k]
                weights = np.maximum(chance * (1 - chance), LEAST_CURVATURE)
                wanted = scores[:, k] + (members[:, k] - chance) / weights
                pulls = np.abs((members[:, k] - chance) @ points) / len(codes)
                free = (coef[k] != 0) | (pulls >= min(NEARLY_FREE * penalty * l1_ratio, pulls.max()))
                X = points if free.all() else points[:, free]
                coef[k, free], intercept[k] = _weighted_net(
                    X, wanted, weights, penalty, l1_ratio, coef[k, free]
                )
                scores[:, k] = X @ coef[k, free] + intercept[k]
            if np.abs(softmax(scores, axis=1) - before).mean() * len(coef) < tolerance:
                break
        yield coef.copy(), intercept.copy()


def _weighted_net(
    points: Floats, wanted: Floats, weights: Floats, penalty: float, l1_ratio: float, start: Floats
) -> tuple[Floats, float]:
    centre, level, root = weights @ points / weights.sum(), weights @ wanted / weights.sum(), np.sqrt(weights)
    design = np.asfortranarray(points - centre)
    design *= root[:, None]
    with (
        warnings.catch_warnings(action="ignore", category=ConvergenceWarning),
        config_context(skip_parameter_validation=True),
    ):
        coef = enet_path(
            design,
            (wanted - level) * root,
            l1_ratio=l1_ratio,
            alphas=np.array([penalty]),
            precompute=False,
            coef_init=start.copy(),
            check_input=False,
            max_iter=100,
            tol=1e-4,
        )[1][:, 0]
    return coef, level - centre @ coef


class PLSDA(_Linear):
    """Partial least squares on the indicators of the classes; the largest predicted indicator answers.

    Parameters
    ----------
    n_components : int or None, default=None
        ``None`` takes the number, up to 15, with the least squared error on held-out rows.

    Attributes
    ----------
    n_components_ : int
    vip_ : ndarray of shape (n_features_in_,)
        Each feature's importance in the projection. The squares average 1.
    """

    def __init__(self, *, n_components: int | None = None, random_state: Seed = 0) -> None:
        self.n_components = n_components
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike, splits: InnerSplits | None = None) -> Self:
        points, self.classes_, codes = labelled_rows(self, X, y)
        members = np.eye(len(self.classes_))[codes]
        splits = [] if self.n_components else usable_splits(splits, codes, self.random_state)
        errors = [_errors(points, members, train, held) for train, held in splits]
        most, tested = min(map(len, errors), default=0), sum(len(held) for _, held in splits)
        self.errors_ = np.sum([each[:most] for each in errors], axis=0) / tested if most else np.empty(0)
        wanted = self.n_components or (first_best(-self.errors_) + 1 if most else 2)
        directions, rotations, loadings = _components(points, members, wanted)
        self.n_components_, self.coef_ = directions.shape[1], loadings @ rotations.T
        self.intercept_ = members.mean(axis=0) - self.coef_ @ points.mean(axis=0)
        explained = (points @ rotations).var(axis=0) * (loadings**2).sum(axis=0)
        self.vip_ = np.sqrt(len(directions) * directions**2 @ explained / (explained.sum() or 1))
        return self

    def decision_function(self, X: ArrayLike) -> Floats:
        scores = self._scores(checked_new(self, X))
        return scores[:, 1] - scores[:, 0] if len(self.classes_) == 2 else scores

    def explain(self) -> list[Explanation]:
        tried = np.arange(1.0, len(self.errors_) + 1).tolist()
        titles = COMPONENT_CHOICE(), COMPONENTS(), HELD_OUT_ERROR()
        curve = Curve(*titles, tried, [*self.errors_.tolist()], self.n_components_)
        return [weightiest(self.vip_), *([curve] if tried else [])]


def _components(points: Floats, members: Floats, most: int) -> tuple[Floats, Floats, Floats]:
    """Weights, rotations and the classes' loadings, one column for each component that the table can give."""
    centred = points - points.mean(axis=0)
    gram = centred @ centred.T if len(points) < points.shape[1] else centred.T @ centred
    count = min(most, int(np.linalg.matrix_rank(gram, hermitian=True)))
    if not (centred.T @ (members - members.mean(axis=0))).round(9).any():
        return np.zeros((points.shape[1], 0)), np.zeros((points.shape[1], 0)), np.zeros((members.shape[1], 0))
    with warnings.catch_warnings(action="ignore"):  # That the classes are fitted before the components end.
        found = PLSRegression(count, scale=False).fit(points, members)
    return found.x_weights_, found.x_rotations_, found.y_loadings_


def _errors(points: Floats, members: Floats, train: Ints, held: Ints) -> Floats:
    """The held-out rows' summed squared error with one component, with two, and so on."""
    _, rotations, loadings = _components(points[train], members[train], MOST_COMPONENTS)
    projected = (points[held] - points[train].mean(axis=0)) @ rotations
    predicted = members[train].mean(axis=0) + np.einsum("ia,ka->aik", projected, loadings).cumsum(axis=0)
    return ((predicted - members[held]) ** 2).sum(axis=(1, 2))


def inverse_penalty(C: float) -> dict[str, float]:
    """The argument by which the installed ``LogisticRegression`` takes this ``C``: 1.10 inverted it."""
    return {"alpha": 1 / C} if "alpha" in signature(LogisticRegression).parameters else {"C": C}
