"""The steps before the method. Each follows its ``transform``."""

from functools import singledispatch
from typing import Any

import numpy as np
from sklearn.feature_selection import SelectorMixin

from intan.methods.preparation import steps
from intan.onnx_export.graph import (
    NUMBER,
    Tensor,
    Unsupported,
    clip,
    is_missing,
    log,
    op,
    signed,
    sqrt,
    where,
    zeros,
)


@singledispatch
def transformed(step: Any, X: Tensor, width: int) -> Tensor:
    """``X`` has so many columns."""
    raise Unsupported


@transformed.register
def _filled(step: steps.MedianFiller, X: Tensor, width: int) -> Tensor:
    return where(is_missing(X), step.fill_values_, X)


@transformed.register
def _missing_as_level(step: steps.MissingAsLevel, X: Tensor, width: int) -> Tensor:
    codes = np.full(width, np.nan)
    codes[step.columns_] = step.codes
    return where(is_missing(X), codes, X)


@transformed.register
def _indicators(step: steps.Indicators, X: Tensor, width: int) -> Tensor:
    taken = X.columns(step.features)
    flags = op("Equal", taken, step.levels.astype(float)).to(NUMBER)
    return where(is_missing(taken) | (step.levels < 0), taken, flags)


@transformed.register(SelectorMixin)
def _selected(step: Any, X: Tensor, width: int) -> Tensor:
    return X.columns(np.flatnonzero(step.get_support()))


@transformed.register
def _logarithm(step: steps.Logarithm, X: Tensor, width: int) -> Tensor:
    positive = log(where((X > 0.0) | is_missing(X), X, np.where(step.positive_, step.least_, 1.0)))
    return where(step.positive_, positive, where(step.signed_, signed(X, log(abs(X) + 1.0)), X))


@transformed.register
def _log_ratios(step: steps.CentredLogRatios, X: Tensor, width: int) -> Tensor:
    parts = where((X > 0.0) & step.numeric_, X, 0.0)
    logs = log(where(parts > 0.0, parts / op("Max", parts.sum(), np.finfo(float).tiny), step.zero_))
    logs = where(is_missing(X), X, logs)
    return where(step.numeric_, logs - _row_mean(logs, step.numeric_), X)


@transformed.register
def _rows_standardised(step: steps.RowStandardiser, X: Tensor, width: int) -> Tensor:
    centred = X - _row_mean(X, step.numeric_)
    spread = sqrt(_row_mean(centred * centred, step.numeric_))
    return where(step.numeric_, centred / where(spread > 0.0, spread, 1.0), X)


def _row_mean(X: Tensor, among: Any) -> Tensor:
    known = ~is_missing(X) & among
    return where(known, X, 0.0).sum() / op("Max", known.to(NUMBER).sum(), 1.0)


@transformed.register
def _scaled(step: steps.LinearScaler, X: Tensor, width: int) -> Tensor:
    scaled = (X - step.offset_) / step.scale_
    return clip(scaled, -steps.LARGEST, steps.LARGEST) if isinstance(step, steps.OrdinaryUnits) else scaled


@transformed.register
def _ranked(step: steps.RankScaler, X: Tensor, width: int) -> Tensor:
    """Two binary searches, in all columns at once."""
    rows, X.graph.holds_rows = step.sorted_.shape[1], True
    padded = np.full((width, 2 ** rows.bit_length()), np.inf)
    padded[:, :rows] = np.where(np.isnan(step.sorted_), np.inf, step.sorted_)
    values, starts = X.graph.constant(padded.ravel()), np.arange(width) * padded.shape[1]
    below = through = zeros(X) + starts
    for stride in 2 ** np.arange(rows.bit_length())[::-1]:
        below = where(op("Gather", values, below + (stride - 1)) < X, below + stride, below)
        through = where(op("Gather", values, through + (stride - 1)) > X, through, through + stride)
    return where(is_missing(X), X, (below + through - 2 * starts).to(NUMBER) / (2.0 * step.known_))
