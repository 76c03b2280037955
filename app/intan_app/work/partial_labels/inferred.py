"""What the methods that learn from unlabelled rows made of them."""

from collections.abc import Sequence

import numpy as np

from intan.arrays import Ints
from intan.data import UNLABELLED
from intan.i18n import _
from intan.tables.export import Rows, table_rows
from intan_app.work.datasets.service import profile_of
from intan_app.work.experiments.context import Context
from intan_app.work.experiments.models import Run
from intan_app.work.experiments.stored import arrays_of
from intan_app.work.experiments.table_downloads import distinct_labels


def uses_unlabelled(run: Run) -> bool:
    return "unlabelled" in run.candidate.entry.capabilities


def inferring_runs(context: Context) -> list[Run]:
    """Best first. There are none if every row has a class."""
    if not profile_of(context.comparison.dataset).shape.unlabelled:
        return []
    return [run for run in context.finished if uses_unlabelled(run)]


def inferred(context: Context, run: Run) -> Ints:
    """A class for each row that had none, and UNLABELLED for the others. A test table's rows are cut off."""
    return arrays_of(context.db, run)["inferred"][: context.table.profile.rows]


def rows_with_classes(context: Context, runs: Sequence[Run]) -> tuple[list[str], Rows]:
    """The class column stays as it was given, so that a guess is never taken for a fact."""
    names = np.array(list(context.table.profile.classes), dtype=object)
    extra = {}
    for run, method in zip(runs, distinct_labels(context, runs), strict=True):
        labels = inferred(context, run)
        heading = _("Predicted class: {method}", method=method)
        extra[heading] = np.where(labels == UNLABELLED, "", names[labels]).tolist()
    return table_rows(context.table, extra)
