"""What the views of a classification share."""

import numpy as np

from intan.arrays import Ints
from intan.i18n import _
from intan.results.context import Context
from intan.results.snapshot import Run
from intan.tables import held_out
from intan.tasks.classification.findings import Findings, Validation


def findings_of(context: Context) -> Findings:
    return context.stored("classification", Findings)


def has(context: Context, finding: str) -> bool:
    """Whether a field of ``Findings`` holds anything, without the cost of reading them all."""
    return bool(context.comparison.load_findings().get("classification", {}).get(finding))


def true_classes(context: Context) -> Ints:
    """Of the table's rows, and then of its test table's."""
    own, test = context.classes, context.comparison.test_dataset
    return np.r_[own, held_out.labels_of(context.table, test.table)] if test else own


def refittable(context: Context) -> list[Run]:
    """The finished methods that an analysis can fit again."""
    return [run for run in context.finished if not (run.is_baseline or run.candidate.external)]


def has_leader(context: Context) -> bool:
    """Whether some classifier other than the baseline has a score to be ranked by."""
    return has(context, "validation") and any(
        run.mean(context.measure.key) is not None for run in context.runs if not run.is_baseline
    )


def about_positive(validation: Validation) -> str:
    if validation.positive is None:
        return _("Each class is taken against the rest, and the classes are averaged.")
    return _("The positive class is {name:q}.", name=validation.classes[validation.positive])


def can_refit(context: Context, run: Run | None) -> bool:
    return run is None and has_leader(context) and bool(refittable(context))
