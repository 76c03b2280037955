"""A regressor's value. Each part follows its ``predict``, or its ``scores`` in a blend."""

from functools import singledispatch
from typing import Any

import numpy as np
from sklearn.dummy import DummyRegressor
from sklearn.ensemble import ExtraTreesRegressor, RandomForestRegressor
from sklearn.linear_model import HuberRegressor, LinearRegression
from sklearn.svm import SVR
from sklearn.tree import DecisionTreeRegressor

from intan.methods.regression.auto import Blended
from intan.methods.regression.base import Regressor, TargetScale
from intan.methods.regression.fris import Neighbourhood
from intan.methods.regression.linear import Line, Lines
from intan.methods.regression.members import FromLogarithms, Kernels
from intan.onnx_export.blends import blend_scores, voted
from intan.onnx_export.graph import NUMBER, Tensor, Unsupported, exp, op, sqrt, where, zeros
from intan.onnx_export.kernels import forest_mean, gaussian_kernel, squared_distances
from intan.tasks.regression.model import RegressionModel


def add_answers(model: RegressionModel, X: Tensor) -> None:
    X.graph.output("value", predicted(model.pipeline[-1], X).sum(keep=False), NUMBER)


@singledispatch
def predicted(method: Any, X: Tensor) -> Tensor:
    """Rows × 1."""
    raise Unsupported


@predicted.register
def _in_units(method: Regressor, X: Tensor) -> Tensor:
    return _values(method.scale_, predicted(method.model_, X)) * method.smearing_


def _values(scale: TargetScale, scores: Tensor) -> Tensor:
    plain = scores * scale.spread + scale.mean
    return (
        plain if scale.shift is None else op("Max", exp(op("Min", plain, scale.highest)) - scale.shift, 0.0)
    )


@predicted.register(DummyRegressor)
def _constant(method: Any, X: Tensor) -> Tensor:
    return zeros(X).to(NUMBER) + method.constant_


@predicted.register(Line)
@predicted.register(LinearRegression)
@predicted.register(HuberRegressor)
def _line(method: Any, X: Tensor) -> Tensor:
    return X @ method.coef_[:, None] + method.intercept_


@predicted.register(DecisionTreeRegressor)
@predicted.register(RandomForestRegressor)
@predicted.register(ExtraTreesRegressor)
def _trees(method: Any, X: Tensor) -> Tensor:
    return forest_mean(method, X)


@predicted.register(SVR)
def _support_vectors(method: Any, X: Tensor) -> Tensor:
    kernel = gaussian_kernel(X, method.support_vectors_, method.gamma)
    return kernel @ method.dual_coef_.T + method.intercept_


@predicted.register
def _blend(method: Blended, X: Tensor) -> Tensor:
    return blend_scores(method.blend, X)


@predicted.register
def _neighbourhood(method: Neighbourhood, X: Tensor) -> Tensor:
    found = min(2 * method.count, len(method.points))
    count = max(min(method.count, found - 1), 1)
    apart, rows = sqrt(squared_distances(X * method.weights, method.points)).smallest(found)
    rivals = np.arange(min(count, found - 1), min(2 * count, found))
    own, rival = apart.columns(range(count)), apart.columns(rivals).sum() / float(len(rivals))
    similarity = op("Max", (rival - own) / where(rival + own > 0.0, rival + own, 1.0), 1e-9)
    return (similarity * rows.columns(range(count)).look_up(method.scores)).sum() / similarity.sum()


@voted.register
def _lines(voter: Lines, Z: Tensor, variant: int, outputs: int) -> Tensor:
    return Z @ voter.weights[variant][:, None] + voter.offsets[variant]


@voted.register
def _kernels(voter: Kernels, Z: Tensor, variant: int, outputs: int) -> Tensor:
    apart = sqrt(squared_distances(Z * voter.scales, voter.points))
    return ((apart + 1.0) * exp(-apart)) @ voter.weights[variant][:, None] + voter.mean


@voted.register
def _from_logarithms(voter: FromLogarithms, Z: Tensor, variant: int, outputs: int) -> Tensor:
    values = _values(voter.logarithms, voted(voter.voter, Z, variant, outputs))
    return (values - voter.plain.mean) / voter.plain.spread
