"""Curves, confusions, hard objects and chosen features, from stored out-of-fold predictions."""

from collections.abc import Sequence

import numpy as np

from intan.arrays import Floats
from intan.evaluation.resampling import Resampling
from intan.evaluation.results import Result, chosen_shares
from intan.statistics.resampled import selection_stability
from intan.statistics.risks import calibration_line
from intan.tasks.classification.cross_validation import out_of_fold
from intan.tasks.classification.findings import (
    Calibration,
    ClassScores,
    Confusion,
    Curves,
    FeatureChoice,
    HardObject,
)

GRID = np.linspace(0, 1, 101)
MOST_CURVE_SPLITS = 25
MOST_CURVE_CELLS = 200_000
MOST_CLASSES_IN_MATRIX = 50
MOST_LISTED = 50
BINS = 10


def curves(resampling: Resampling, result: Result) -> Curves | None:
    """Averaged over splits, not pooled: scores of different fits need not be on one scale."""
    if "fold_roc_auc" not in result.outcome.arrays:
        return None
    found = out_of_fold(result.outcome)
    cells = len(resampling.blocks[0][1]) * len(resampling.data.classes)
    rocs, precisions = [], []
    for repeat, rows in resampling.blocks[
        : np.clip(MOST_CURVE_CELLS // cells, resampling.folds, MOST_CURVE_SPLITS)
    ]:
        answers = found.predictions(resampling, repeat, rows)
        for label in answers.targets:
            hits, alarms = (np.r_[0, each.cumsum()] for each in answers.by_threshold(label))
            recall = hits / hits[-1]
            rocs.append(np.interp(GRID, alarms / alarms[-1], recall))
            reached = np.searchsorted(recall, np.maximum(GRID - 1e-12, 1e-12))
            precisions.append(hits[reached] / (hits + alarms)[reached])
    return Curves(result.run_id, _short(np.mean(rocs, axis=0)), _short(np.mean(precisions, axis=0)))


def calibration(resampling: Resampling, result: Result) -> Calibration | None:
    if "fold_log_loss" not in result.outcome.arrays:
        return None
    arrays, truth = result.outcome.arrays, resampling.data.labels[resampling.tested]
    scores = arrays["probabilities" if "probabilities" in arrays else "scores"][:, resampling.tested]
    if resampling.positive is None:
        stated, held = scores.max(axis=2), scores.argmax(axis=2) == truth
    else:
        stated = scores[..., resampling.positive]
        held = np.tile(truth == resampling.positive, (len(scores), 1))
    bins = np.minimum((stated * BINS).astype(int), BINS - 1).ravel()
    counts = np.bincount(bins)
    means = (np.bincount(bins, each.ravel())[counts > 0] / counts[counts > 0] for each in (stated, held))
    line = calibration_line(stated.ravel(), held.ravel())
    objects = _short(counts[counts > 0] / len(scores))
    return Calibration(result.run_id, _short(next(means)), _short(next(means)), objects, *line)


def confusion(resampling: Resampling, result: Result) -> Confusion:
    predicted, size = result.outcome.arrays["predicted"][:, resampling.tested], len(resampling.data.classes)
    truth = resampling.data.labels[resampling.tested]
    members = np.bincount(truth, minlength=size)
    answers = np.bincount(predicted.ravel(), minlength=size) / len(predicted)
    hits = np.bincount(predicted[predicted == truth], minlength=size) / len(predicted)
    classes = [
        ClassScores(own, _share(hit, own), _share(rest - given + hit, rest), _share(hit, given))
        for own, rest, given, hit in zip(members.tolist(), len(truth) - members, answers, hits, strict=True)
    ]
    if size > MOST_CLASSES_IN_MATRIX:
        return Confusion(result.run_id, [], classes)
    cells = np.bincount((truth * size + predicted).ravel(), minlength=size**2) / len(predicted)
    return Confusion(result.run_id, list(map(_short, cells.reshape(size, size))), classes)


def hard_objects(resampling: Resampling, results: Sequence[Result]) -> list[HardObject]:
    """Those that most answers get wrong. ``results`` begin with the leader."""
    if not results:
        return []
    predicted = np.array([result.outcome.arrays["predicted"][:, resampling.tested] for result in results])
    truth = resampling.data.labels[resampling.tested]
    wrong = predicted != truth
    shares = wrong.mean(axis=(0, 1))
    return [
        HardObject(
            row=int(resampling.tested[at]),
            label=int(truth[at]),
            mistaken_for=int(np.bincount(predicted[..., at][wrong[..., at]]).argmax()),
            wrong_share=float(shares[at]),
            wrong_by_leader=float(wrong[0, :, at].mean()),
        )
        for at in np.argsort(-shares, kind="stable")[:MOST_LISTED]
        if shares[at] >= 0.5
    ]


def feature_choice(resampling: Resampling, result: Result) -> FeatureChoice | None:
    names = resampling.data.feature_names
    if (shares := chosen_shares(result.outcome.arrays, len(names))) is None:
        return None
    ever = int(np.count_nonzero(shares))
    top = np.argsort(-shares, kind="stable")[: min(ever, MOST_LISTED)].tolist()
    stability = selection_stability(shares, len(result.outcome.arrays["chosen_counts"]))
    return FeatureChoice(result.run_id, top, [names[at] for at in top], _short(shares[top]), ever, stability)


def _share(part: float, whole: float) -> float | None:
    return float(part / whole) if whole else None


def _short(values: Floats) -> list[float]:
    return values.round(4).tolist()
