"""A classifier's scores, and from them its probabilities and its answer."""

from functools import singledispatch
from itertools import combinations
from typing import Any

import numpy as np
from scipy.stats import rankdata
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import ExtraTreesClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression, Perceptron
from sklearn.naive_bayes import GaussianNB
from sklearn.svm import SVC, LinearSVC
from sklearn.tree import DecisionTreeClassifier

from intan.arrays import TIE
from intan.methods.baselines.adapted import LinearSVM, NearestCentre, NearestNeighbours, RadialSVM
from intan.methods.baselines.penalised import PLSDA, ElasticNetClassifier
from intan.methods.blend.class_members import pair_weights
from intan.methods.blend.classifier import AutoClassifier, BoostingClassifier
from intan.methods.budget.spreads import RMSRule
from intan.methods.distances import Distance
from intan.methods.fris.auto.classifier import FRiSAuto
from intan.methods.fris.base import StolpClassifier
from intan.methods.fris.subspaces import FRiSAgent, SubsetClassifier
from intan.methods.half_planes.classifiers import FisherDiscriminant, HalfPlane
from intan.methods.partial_labels.spreading import LabelSpreading
from intan.methods.spsa.class_centres import SPSACentres
from intan.onnx_export import kernels
from intan.onnx_export.blends import blend_scores, short_tailed, voted
from intan.onnx_export.graph import (
    NUMBER,
    TEXT,
    Tensor,
    Unsupported,
    clip,
    exp,
    is_missing,
    log,
    op,
    side_by_side,
    softmax,
    sqrt,
    where,
    zeros,
)
from intan.tasks.classification.decision import Rule
from intan.tasks.classification.model import Classifier

SECOND_AGAINST_FIRST = np.array([[-1.0, 1.0]])
SECOND_ONLY = np.array([[0.0, 1.0]])


def add_answers(model: Classifier, X: Tensor) -> None:
    """``X`` is as the method sees it."""
    method, calibrator, rule = model.pipeline[-1], model.decider.calibrator, model.decider.rule
    own = scores(method, X, chances=calibrator.chances)
    evidence = own @ np.eye(len(model.classes))[method.classes_]
    if calibrator.chances:
        evidence = log(op("Max", evidence + float(calibrator.floor), np.finfo(float).tiny))
    probabilities = softmax(evidence * float(calibrator.slope) + calibrator.offsets)
    labels = _by_rule(rule, probabilities, X) if rule else own.best().look_up(method.classes_)
    X.graph.output("class", labels.look_up(model.classes), TEXT)
    X.graph.output("probabilities", probabilities, NUMBER, len(model.classes))


def _by_rule(rule: Rule, probabilities: Tensor, X: Tensor) -> Tensor:
    gains = probabilities @ rule.gains
    if rule.threshold is None:
        return gains.best()
    risks = probabilities.columns([rule.positive or 0])
    called = ~(risks < rule.threshold - TIE)
    if tie := rule.tie_break:
        places = where(is_missing(X), 0.0, X - tie.centre) @ tie.direction[:, None]
        called &= (risks > rule.threshold + TIE) | ~(places < tie.cut)
    return where(np.arange(len(rule.gains)) == rule.positive, where(called, np.inf, -np.inf), gains).best()


@singledispatch
def scores(method: Any, X: Tensor, *, chances: bool) -> Tensor:
    """Rows × the method's classes: its ``predict_proba`` if ``chances``, else its ``decision_function``."""
    raise Unsupported


@scores.register(LogisticRegression)
@scores.register(LinearDiscriminantAnalysis)
@scores.register(ElasticNetClassifier)
@scores.register(LinearSVC)
@scores.register(Perceptron)
@scores.register(PLSDA)
def _linear(method: Any, X: Tensor, *, chances: bool) -> Tensor:
    return _from_sums(X @ method.coef_.T + method.intercept_, len(method.coef_), chances=chances)


def _from_sums(sums: Tensor, count: int, *, chances: bool) -> Tensor:
    """Two classes have a sum each, or one between them."""
    if count == 2:
        sums @= SECOND_AGAINST_FIRST.T
    if count <= 2:
        sums @= SECOND_ONLY if chances else SECOND_AGAINST_FIRST
    return softmax(sums) if chances else sums


@scores.register(DummyClassifier)
def _constant(method: Any, X: Tensor, *, chances: bool) -> Tensor:
    return zeros(X).to(NUMBER) + method.predict_proba(np.zeros((1, method.n_features_in_))).astype(float)


@scores.register
def _nearest_centre(method: NearestCentre, X: Tensor, *, chances: bool) -> Tensor:
    """Up to a term that all classes share, and that changes no probability."""
    middle = method.centroids_.mean(axis=0)
    centres = method.centroids_ - middle
    return _from_sums((X - middle) @ centres.T - (centres**2).sum(axis=1) / 2, len(centres), chances=chances)


@scores.register(GaussianNB)
def _naive_bayes(method: Any, X: Tensor, *, chances: bool) -> Tensor:
    apart = [X - mean for mean in method.theta_]
    squares = [(each * each) @ (1 / var[:, None]) for each, var in zip(apart, method.var_, strict=True)]
    heights = np.log(method.class_prior_) - np.log(method.var_).sum(axis=1) / 2
    return softmax(side_by_side(squares) * -0.5 + heights)


@scores.register
def _rms_rule(method: RMSRule, X: Tensor, *, chances: bool) -> Tensor:
    apart = [X - mean for mean in method.means_]
    terms = [
        where(is_missing(X), 0.0, each * each + var)
        for each, var in zip(apart, method.variances_, strict=True)
    ]
    ties = method.class_sizes_ * 1e-100  # A row without values goes to the largest class.
    return _from_sums(-side_by_side([each.sum() for each in terms]) + ties, len(terms), chances=False)


@scores.register
def _learnt_centres(method: SPSACentres, X: Tensor, *, chances: bool) -> Tensor:
    apart = [X - centre for centre in method.centres_]
    return kernels.class_similarities(sqrt(side_by_side([(each * each).sum() for each in apart])))


@scores.register(FisherDiscriminant)
@scores.register(HalfPlane)
def _half_planes(method: Any, X: Tensor, *, chances: bool) -> Tensor:
    def margin(terms: list[list[int]], plane: Any) -> Tensor:
        first, last = (X.columns([term[at] for term in terms]) for at in (0, -1))
        values = where(np.array([len(term) == 2 for term in terms]), first * last, first)
        return (values @ plane["weights"][:, None] - float(plane["threshold"])) / plane["spread"]

    margins = side_by_side([margin(rule["terms"], rule["plane"]) for rule, *_ in method.rules_])
    if (classes := len(method.classes_)) == 2:
        return margins @ -SECOND_AGAINST_FIRST
    above, below = np.eye(classes)[np.array(list(combinations(range(classes), 2))).T]
    won = (margins > 0.0).to(NUMBER)
    halves = op("Div", 0.5, exp(clip(margins @ (below - above), -700, 700)) + 1.0)
    ties = halves + rankdata(method.class_sizes_, method="dense").astype(float)
    return won @ above + (1.0 - won) @ below + ties / (classes + 1.0)


@scores.register(LinearSVM)
@scores.register(RadialSVM)
def _adapted(method: Any, X: Tensor, *, chances: bool) -> Tensor:
    return scores(method.model_, X, chances=chances)


@scores.register(SVC)
def _support_vectors(method: Any, X: Tensor, *, chances: bool) -> Tensor:
    """Among more than two classes, the duels won, with their margins to break ties."""
    support, classes = method.support_vectors_, len(method.classes_)
    pairs = np.array(list(combinations(range(classes), 2)))
    weights = pair_weights(method, pairs)
    if method.kernel == "linear":
        margins = X @ (support.T @ weights) + method.intercept_
    else:
        margins = kernels.gaussian_kernel(X, support, method.gamma) @ weights + method.intercept_
    if classes == 2:
        return margins @ SECOND_AGAINST_FIRST
    first, second = np.eye(classes)[pairs.T]
    lost, leads = (margins < 0.0).to(NUMBER), margins @ (first - second)
    return (1.0 - lost) @ first + lost @ second + leads / ((abs(leads) + 1.0) * 3.0)


@scores.register(DecisionTreeClassifier)
@scores.register(RandomForestClassifier)
@scores.register(ExtraTreesClassifier)
def _trees(method: Any, X: Tensor, *, chances: bool) -> Tensor:
    return kernels.forest_mean(method, X)


@scores.register
def _nearest_neighbours(method: NearestNeighbours, X: Tensor, *, chances: bool) -> Tensor:
    fitted, distance = method.model_, Distance(method.metric, method.p, method.whitening_)
    apart, nearest = kernels.distances(distance, X, fitted._fit_X).smallest(fitted.n_neighbors)
    votes = nearest.look_up(np.eye(len(method.classes_))[fitted._y])
    if method.weights == "distance":
        votes /= op("Unsqueeze", op("Max", apart, 1e-100), [2])
    sums = votes.sum(keep=False)
    return sums / sums.sum()


@scores.register
def _stolps(method: StolpClassifier, X: Tensor, *, chances: bool) -> Tensor:
    distance = method._distance()
    apart = kernels.distances(distance, X, distance.embed(method.stolps_))
    return kernels.class_similarities(kernels.to_classes(apart, method.stolp_classes_, 1))


@scores.register
def _spread_labels(method: LabelSpreading, X: Tensor, *, chances: bool) -> Tensor:
    count = min(method.n_neighbors, len(method.points_))
    _apart, nearest = kernels.squared_distances(X, method.points_).smallest(count)
    return nearest.look_up(method.shares_).sum(keep=False) / float(count)


@scores.register
def _stolps_in_subspace(method: FRiSAgent, X: Tensor, *, chances: bool) -> Tensor:
    return kernels.mean_similarities(X, [method.features_], [method.stolps_], method.stolp_classes_, 1)


@scores.register
def _subsets(method: SubsetClassifier, X: Tensor, *, chances: bool) -> Tensor:
    return kernels.mean_similarities(X, method.subsets_, method.members_, method.codes_, method.k)


@scores.register
def _fris_auto(method: FRiSAuto, X: Tensor, *, chances: bool) -> Tensor:
    Z, classes = short_tailed((X - method.mean_) / method.spread_), len(method.classes_)
    parts = [voted(voter, Z, variant, classes) * weight for voter, variant, weight in method.votes_]
    found = softmax(op("Sum", *parts) + method.prior_)
    return found if chances else kernels.class_similarities(1.0 - found)


@scores.register(AutoClassifier)
@scores.register(BoostingClassifier)
def _blend(method: Any, X: Tensor, *, chances: bool) -> Tensor:
    odds = blend_scores(method.blend_, X) + method.shift_
    return softmax(odds @ SECOND_ONLY if len(method.classes_) == 2 else odds)
