"""The predictions as rows, and the protocol in words."""

from collections.abc import Iterator, Sequence
from typing import Any

from intan.i18n import _, say
from intan.results.context import Context
from intan.results.exports import tests_of_rows
from intan.results.paragraph import SAME_SPLITS, how_tested
from intan.results.views import Sheet
from intan.tasks.classification.decision import described
from intan.tasks.classification.findings import Validation
from intan.tasks.classification.views import common


def prediction_sheet(context: Context) -> Sheet:
    classes, (places, columns) = list(context.profile.classes), tests_of_rows(context)
    columns.append([classes[label] for label in common.true_classes(context)[places[1]].tolist()])

    def rows() -> Iterator[Sequence[Any]]:
        for run in (run for run in context.comparison.runs if run.status == "done"):
            label, arrays = context.label(run.id), run.load_arrays()
            by_class = [arrays.get(name, ()) for name in ("scores", "probabilities")]
            for repeat, row, *cells in zip(*places, *columns, strict=True):
                answer, sure = arrays["predicted"][repeat, row], float(arrays["reliability"][repeat, row])
                cells += [classes[answer], round(sure, 6)]
                for values in by_class:  # A large run keeps them for its first repeat only.
                    cells += values[repeat][row].tolist() if repeat < len(values) else [None] * len(classes)
                yield [label, *cells]

    header = ["method", "id", "repeat", "fold", "true_class", "class", "reliability"]
    header += [f"{kind}: {name}" for kind in ("score", "probability") for name in classes]
    return header, rows(), len(context.finished) * len(columns[0])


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
    yield _(SAME_SPLITS)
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
