"""An experiment's stored numbers as rows. Headers are the API's English names, for scripts to rely on."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, Literal

import numpy as np

from intan.arrays import Ints
from intan.evaluation.results import Arrays
from intan.i18n import say
from intan.messages import phrase
from intan.methods.explanations import ChosenFeatures
from intan.tasks import TASKS
from intan_app.core.errors import Conflict
from intan_app.work.clusters.export import memberships
from intan_app.work.experiments import stored
from intan_app.work.experiments.context import Context

SheetName = Literal["scores", "splits", "predictions", "features"]
Sheet = tuple[list[str], Iterator[Sequence[Any]], int]  # The header, the rows and their number.
SCORE_PARTS = ("mean", "low", "high")

NOTHING_TO_EXPORT = phrase("nothing_to_export", "This experiment has no such data to export.")


def sheet(name: SheetName, context: Context) -> Sheet:
    task = context.experiment.task
    if name == "scores":
        return _scores(context)
    if name == "features":
        return _features(context)
    if task == "classification" and context.comparison.splits:
        return _splits(context) if name == "splits" else _predictions(context)
    if (task, name) == ("clustering", "predictions"):
        return _clusters(context)
    raise Conflict(NOTHING_TO_EXPORT())


def _scores(context: Context) -> Sheet:
    """Of every table of the experiment. An undefined score is an empty cell."""
    runs = context.experiment.runs
    keys = [
        key
        for key in TASKS[context.experiment.task].measures
        if any(run.summary and key in run.summary.scores for run in runs)
    ]
    header = ["table", "method", "algorithm", "status"]
    header += [key if part == "mean" else f"{key}_{part}" for key in keys for part in SCORE_PARTS]

    def rows() -> Iterator[Sequence[Any]]:
        for run in runs:
            scores = run.summary.scores if run.summary else {}
            values = [getattr(scores.get(key), part, None) for key in keys for part in SCORE_PARTS]
            yield [
                run.comparison.dataset.name,
                say(run.candidate.title),
                run.candidate.algorithm,
                run.status,
                *values,
            ]

    return header, rows(), len(runs)


def _features(context: Context) -> Sheet:
    """Those that each method chose or leant on when fitted on all rows, the most important first."""
    names, rows = [context.table.columns[at].name for at in context.table.having("feature")], []
    for run in context.finished:
        arrays, label = stored.arrays_of(context.db, run), say(run.candidate.title)
        folds = Counter(arrays["chosen"].tolist()) if "chosen" in arrays else None
        for found in (each for each in run.explanations or () if isinstance(each, ChosenFeatures)):
            for place, feature in enumerate(found.features):
                share = None if folds is None else folds[feature] / len(arrays["chosen_counts"])
                rows.append([label, names[feature], found.weights[place] if found.weights else None, share])
    return ["method", "feature", "weight", "share_of_folds"], iter(rows), len(rows)


def _folds(context: Context) -> Ints:
    return stored.splits_of(context.db, context.comparison).arrays["fold"]


def _held_out(context: Context, folds: Ints) -> Iterator[tuple[int, int, list[Any]]]:
    """For each test of a row: its repeat and row in the stored arrays, and its id, repeat, fold and class."""
    table, first = stored.tested_table(context.db, context.comparison)
    ids, classes = table.row_ids(), table.cells(table.having("target")[0])
    for repeat, row in np.argwhere(folds >= 0).tolist():
        yield repeat, row, [ids[row - first], repeat + 1, folds[repeat, row] + 1, classes[row - first]]


def _splits(context: Context) -> Sheet:
    """A row is tested in its fold and trains the other folds of that repeat. Both count from 1."""
    folds = _folds(context)
    rows = (cells[:3] for _, _, cells in _held_out(context, folds))
    return ["id", "repeat", "fold"], rows, int((folds >= 0).sum())


def _predictions(context: Context) -> Sheet:
    classes, folds = list(context.table.profile.classes), _folds(context)

    def rows() -> Iterator[Sequence[Any]]:
        for label, arrays in _finished(context):
            for repeat, row, cells in _held_out(context, folds):
                scores = (
                    arrays["scores"][repeat, row].tolist() if "scores" in arrays else [None] * len(classes)
                )
                answer = classes[arrays["predicted"][repeat, row]]
                yield [label, *cells, answer, round(float(arrays["reliability"][repeat, row]), 6), *scores]

    header = ["method", "id", "repeat", "fold", "true_class", "class", "reliability"]
    count = len(context.finished) * int((folds >= 0).sum())
    return [*header, *(f"score: {name}" for name in classes)], rows(), count


def _clusters(context: Context) -> Sheet:
    """Noise is an empty cell."""

    def rows() -> Iterator[Sequence[Any]]:
        ids = context.table.row_ids()
        for run in context.comparison.runs:
            if run.arrays:
                label, (clusters, confidence) = say(run.candidate.title), memberships(context, run)
                for name, cluster, sure in zip(ids, clusters.tolist(), confidence.tolist(), strict=True):
                    yield [label, name, None if math.isnan(cluster) else int(cluster), sure]

    return (
        ["method", "id", "cluster", "confidence"],
        rows(),
        len(context.finished) * context.table.profile.rows,
    )


def _finished(context: Context) -> Iterator[tuple[str, Arrays]]:
    for run in context.comparison.runs:
        if run.arrays:
            yield say(run.candidate.title), stored.arrays_of(context.db, run)
