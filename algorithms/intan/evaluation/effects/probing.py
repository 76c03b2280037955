"""Ask a fitted model about rows that were changed, and choose the columns worth changing."""

from collections.abc import Iterable, Iterator

import numpy as np

from intan.arrays import Floats, Ints, mean_and_spread
from intan.data import UNLABELLED, Data
from intan.evaluation.explain import explanations
from intan.evaluation.fitted import FittedModel
from intan.methods.explanations import ChosenFeatures

BATCH_CELLS = 2_000_000
ALL_UP_TO = 60
LEADING = 25


def truth_of(data: Data, rows: Ints) -> Floats:
    """What ``FittedModel.respond`` would give for these rows, were it always right and sure."""
    return np.c_[data.targets[rows]] if data.numeric else np.eye(len(data.classes))[data.labels[rows]]


def responses(model: FittedModel, variants: Iterable[Floats]) -> Floats:
    """Variants × rows × outputs. They go in batches, since a call costs more than a row."""

    def batches() -> Iterator[list[Floats]]:
        batch: list[Floats] = []
        for variant in variants:
            if len(batch) * variant.size >= BATCH_CELLS:
                yield batch
                batch = []
            batch.append(variant)
        yield batch

    return np.concatenate([np.split(model.respond(np.vstack(each)), len(each)) for each in batches()])


def changed(X: Floats, columns: Iterable[int], cells: Floats | float) -> Floats:
    X = X.copy()
    X[:, list(columns)] = cells
    return X


def standard(X: Floats) -> Floats:
    """Scaled so that the product of two columns is their correlation. A gap is the mean."""
    mean, spread = mean_and_spread(X)
    scaled = (X - mean) / (spread * np.sqrt(len(X)))
    scaled[np.isnan(scaled)] = 0
    return scaled


def leading(model: FittedModel, data: Data, scaled: Floats | None = None) -> list[int]:
    """All features, or of many those that the model leans on and then those nearest to the target.

    Only its training rows have a say, or held-out rows would confirm their own choice. ``scaled`` is the
    whole table's ``standard``, if that is at hand.
    """
    if data.X.shape[1] <= ALL_UP_TO:
        return list(range(data.X.shape[1]))
    explained = explanations(model.pipeline, data, model.rows)
    chosen = [at for each in explained if isinstance(each, ChosenFeatures) for at in each.features]
    if len(set(chosen)) < LEADING:
        rows = model.rows[data.labels[model.rows] != UNLABELLED]
        own = standard(data.X[rows]) if scaled is None else scaled[rows]
        strength = np.abs(standard(truth_of(data, rows)).T @ own).max(axis=0)
        chosen += np.argsort(-strength, kind="stable")[:LEADING].tolist()
    return list(dict.fromkeys(chosen))[:LEADING]
