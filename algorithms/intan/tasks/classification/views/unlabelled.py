"""The classes given to rows that had none, beside what the labelled rows alone achieve."""

from collections.abc import Sequence

import numpy as np

from intan.arrays import Ints
from intan.data import UNLABELLED
from intan.i18n import _, ngettext
from intan.messages import phrase
from intan.results import drawing
from intan.results.context import Context
from intan.results.exports import distinct_labels, download_links
from intan.results.panels import Cell, Grid, Note, Panel, colour, header, numeric
from intan.results.snapshot import Run
from intan.results.views import Export, Sheet
from intan.tables.export import fits_excel, table_rows

MOST_SHOWN = 100


def build(context: Context) -> list[Panel]:
    every, profile = inferring_runs(context), context.profile
    runs = every[: drawing.MOST_LINES]
    labels = np.array([inferred(context, run) for run in runs])
    excel = fits_excel(profile.rows, profile.width + len(every))
    panels: list[Panel] = [
        *download_links(context, "predicted-classes", _("Table with predicted classes"), excel=excel)
    ]
    if (conclusion := context.comparison.conclusion) and conclusion.verdict.kind == "no_signal":
        doubt = _("No method was shown to do better than guessing, so these classes may be wrong.")
        panels.append(Note(text=doubt, tone="warning"))
    return [*panels, _scores(context, runs), _counts(context, runs, labels), _rows(context, runs, labels)]


def _scores(context: Context, runs: Sequence[Run]) -> Grid:
    measure = context.measure
    plain = [run for run in context.runs if not (uses_unlabelled(run) or run.is_baseline) and run.summary]
    return Grid(
        title=_("Did the unlabelled rows help?"),
        caption=_("Scored on held-out labelled rows, beside the best method that ignores unlabelled ones."),
        headings=header(_("Method"), _("Learns from"), drawing.measure_heading(measure)),
        rows=[
            [
                drawing.method_cell(context, run.id),
                _("All rows") if uses_unlabelled(run) else _("Labelled rows only"),
                drawing.score_cell(run.scores.get(measure.key)),
            ]
            for run in context.runs
            if run in (*runs, *plain[:1])
        ],
        half=True,
    )


def _counts(context: Context, runs: Sequence[Run], labels: Ints) -> Grid:
    return Grid(
        title=_("Rows in each class"),
        caption=_("Those that came with the class, and those that each method adds to it."),
        headings=header(
            _("Class"), numeric(_("Labelled")), *(numeric(context.label(run.id)) for run in runs)
        ),
        rows=[
            [Cell(value=name, colour=colour(code)), size, *(labels == code).sum(axis=1).tolist()]
            for code, (name, size) in enumerate(context.profile.classes.items())
        ],
        half=True,
    )


def _rows(context: Context, runs: Sequence[Run], labels: Ints) -> Grid:
    classes, rows = list(context.profile.classes), np.flatnonzero(labels[0] != UNLABELLED)
    agreed = (labels == labels[0]).all(axis=0)[rows]
    first = rows[np.argsort(agreed, kind="stable")[:MOST_SHOWN]]
    sentences = []
    if disputed := int((~agreed).sum()):
        sentences.append(
            ngettext(
                "The methods disagree on {count} row, which comes first: label it next.",
                "The methods disagree on {count} rows, which come first: label them next.",
                disputed,
            )
        )
    if len(rows) > MOST_SHOWN:
        sentences.append(_("The first {limit} are shown; the download has all.", limit=MOST_SHOWN))
    return Grid(
        title=ngettext("{count} row without a class", "{count} rows without a class", len(rows)),
        caption=" ".join(sentences),
        headings=header(_("Object"), *(context.label(run.id) for run in runs)),
        rows=[
            [name, *(Cell(value=classes[code], colour=colour(code)) for code in codes)]
            for name, codes in zip(context.table.row_ids(first), labels[:, first].T.tolist(), strict=True)
        ],
    )


def uses_unlabelled(run: Run) -> bool:
    return "unlabelled" in run.candidate.entry.capabilities


def inferring_runs(context: Context) -> list[Run]:
    """Best first. There are none if every row has a class."""
    if not context.profile.shape.unlabelled:
        return []
    return [run for run in context.finished if uses_unlabelled(run)]


def inferred(context: Context, run: Run) -> Ints:
    """A class for each row that had none, and UNLABELLED for the others. A test table's rows are cut off."""
    return run.load_arrays()["inferred"][: context.profile.rows]


def rows_with_classes(context: Context, runs: Sequence[Run]) -> Sheet:
    """The class column stays as it was given, so that a guess is never taken for a fact."""
    names = np.array(list(context.profile.classes), dtype=object)
    extra = {}
    for run, method in zip(runs, distinct_labels(context, runs), strict=True):
        labels = inferred(context, run)
        heading = _("Predicted class: {method}", method=method)
        extra[heading] = np.where(labels == UNLABELLED, "", names[labels]).tolist()
    return *table_rows(context.table, extra), context.profile.rows


NOTHING_INFERRED = phrase(
    "partial_nothing_to_export",
    "There are no predicted classes to export. They need a table with rows whose class is empty, "
    "and a finished run of a method that learns from such rows.",
)


EXPORT = Export(
    route="predicted-classes",
    description="The table with a class for each unlabelled row: from each method that can, or `run_id`.",
    runs=inferring_runs,
    nothing=NOTHING_INFERRED,
    sheet=rows_with_classes,
)
