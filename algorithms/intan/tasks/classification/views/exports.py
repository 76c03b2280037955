"""The splits and the predictions as rows, and the protocol in words."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from intan.arrays import Ints
from intan.evaluation.results import Arrays
from intan.i18n import _, say
from intan.results.context import Context
from intan.results.exports import NOTHING_TO_EXPORT
from intan.results.paragraph import how_tested
from intan.results.snapshot import NothingToShow
from intan.results.views import Sheet
from intan.tasks.classification.decision import described
from intan.tasks.classification.findings import Validation
from intan.tasks.classification.views import common


def _folds(context: Context) -> Ints:
    if (splits := context.comparison.load_splits()) is None:
        raise NothingToShow(NOTHING_TO_EXPORT())
    return splits.arrays["fold"]


def _held_out(context: Context, folds: Ints) -> Iterator[tuple[int, int, list[Any]]]:
    """For each test of a row: its repeat and row in the stored arrays, and its id, repeat, fold and class."""
    dataset, first = context.tested
    table = dataset.table
    ids, classes = table.row_ids(), table.cells(table.having("target")[0])
    for repeat, row in np.argwhere(folds >= 0).tolist():
        yield repeat, row, [ids[row - first], repeat + 1, folds[repeat, row] + 1, classes[row - first]]


def split_sheet(context: Context) -> Sheet:
    """A row is tested in its fold and trains the other folds of that repeat. Both count from 1."""
    folds = _folds(context)
    rows = (cells[:3] for _, _, cells in _held_out(context, folds))
    return ["id", "repeat", "fold"], rows, int((folds >= 0).sum())


def prediction_sheet(context: Context) -> Sheet:
    classes, folds = list(context.profile.classes), _folds(context)

    def rows() -> Iterator[Sequence[Any]]:
        for label, arrays in _finished(context):
            for repeat, row, cells in _held_out(context, folds):
                scores = [
                    value
                    for name in ("scores", "probabilities")
                    for value in (
                        arrays[name][repeat, row].tolist()
                        if repeat < len(arrays.get(name, ()))
                        else [None] * len(classes)
                    )
                ]
                answer = classes[arrays["predicted"][repeat, row]]
                yield [label, *cells, answer, round(float(arrays["reliability"][repeat, row]), 6), *scores]

    header = ["method", "id", "repeat", "fold", "true_class", "class", "reliability"]
    count = len(context.finished) * int((folds >= 0).sum())
    return (
        [*header, *(f"{kind}: {name}" for kind in ("score", "probability") for name in classes)],
        rows(),
        count,
    )


def _finished(context: Context) -> Iterator[tuple[str, Arrays]]:
    for run in context.comparison.runs:
        if run.status == "done":
            yield say(run.candidate.title), run.load_arrays()


def paragraph(contexts: list[Context]) -> Iterator[str]:
    plan = contexts[0].experiment.plan
    tables_by_validation: dict[str, list[str]] = {}
    for context in contexts:
        actual = common.findings_of(context).validation
        validation = _validation(context.protocol, actual)
        if actual.tested_rows < context.profile.rows and not context.comparison.test_dataset:
            validation += " " + _("Of its rows, {rows} were tested.", rows=actual.tested_rows)
        tables_by_validation.setdefault(validation, []).append(context.comparison.dataset.name)
    for validation, tables in tables_by_validation.items():
        yield (
            validation
            if len(tables) == len(contexts)
            else _("{name}: {value}", name=tables, value=validation)
        )
    yield _(
        "Every method met the same splits. Gap filling, encoding, scaling, feature selection and any tuning"
        " were fitted on the training rows only."
    )
    positive = common.findings_of(contexts[0]).validation.positive
    if plan.decision != "own":
        yield _("Probabilities were calibrated, and the decision rule learnt, on the training rows too.")
        name = None if positive is None else list(contexts[0].profile.classes)[positive]
        yield say(described(plan.decision, contexts[0].measure.name, name))
    yield _(
        "The primary measure was {measure}; the baseline always answered with the commonest class.",
        measure=contexts[0].measure.name,
    )
    yield from dict.fromkeys(common.about_positive(common.findings_of(each).validation) for each in contexts)
    yield from how_tested(contexts)


def _validation(protocol: str, actual: Validation) -> str:
    counts = {"folds": actual.folds, "repeats": actual.repeats}
    by_groups = _("Performance was estimated by leaving out one group at a time.")
    sentence = {
        "kfold": _(
            "Performance was estimated by stratified cross-validation (folds: {folds}, repeats: {repeats}).",
            **counts,
        ),
        "plain_kfold": _(
            "Performance was estimated by stratified cross-validation that ignored groups and order "
            "(folds: {folds}, repeats: {repeats}).",
            **counts,
        ),
        "blocks": _(
            "Performance was estimated on unbroken stretches of each class, with the rows next to them "
            "kept out of training (folds: {folds}, repeats: {repeats}).",
            **counts,
        ),
        "time": _(
            "Performance was estimated on {folds} successive periods, training only on the past.", **counts
        ),
        "halves": _("Performance was estimated on random stratified halves (repeats: {repeats}).", **counts),
        "leave_one_out": by_groups
        if actual.groups
        else _("Performance was estimated by leaving out one object at a time."),
        "leave_one_group_out": by_groups,
        "test_table": _(
            "Performance was measured on a separate test table (objects: {rows}).", rows=actual.tested_rows
        ),
    }[protocol]
    grouped = _("Rows of one group, and exact copies, were never divided between training and testing.")
    return sentence if actual.groups is None else f"{sentence} {grouped}"
