"""Which classes a method mistakes for which, and which objects are mistaken."""

from collections.abc import Sequence

import numpy as np

from intan.i18n import _
from intan.results import drawing
from intan.results.context import Context
from intan.results.panels import HATCHED, PALETTE, Chart, Grid, Note, Panel, colour, header, numeric
from intan.results.run_context import RunContext
from intan.results.runs.objects import Series, histogram, page_of
from intan.tasks.classification.findings import Confusion
from intan.tasks.classification.views import common

MOST_CLASSES_WITH_NUMBERS = 15


def confusion_panels(context: Context) -> list[Panel]:
    findings = common.findings_of(context)
    by_run = {confusion.run_id: confusion for confusion in findings.confusion}
    choice = drawing.choose_run(context, list(by_run))
    confusion, names = by_run[int(choice.value)], findings.validation.classes
    about = Note(text=_("Each object counts while it was held out of training, averaged over the repeats."))
    return [
        choice,
        about,
        *([_matrix(confusion, names)] if confusion.counts else []),
        _by_class(confusion, names),
    ]


def _matrix(confusion: Confusion, names: Sequence[str]) -> Chart:
    counts = np.array(confusion.counts)
    labels = {
        "tickvals": list(range(len(names))),
        "ticktext": [drawing.shortened(name, 20) for name in names],
    }
    cells = {
        "type": "heatmap",
        "z": (counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)).round(3),
        "text": counts.round(1),
        "texttemplate": "%{text:,.1~f}" if len(names) <= MOST_CLASSES_WITH_NUMBERS else "",
        "hovertemplate": "%{text:,.1~f} (%{z:.0%})<extra></extra>",
        "colorscale": [[0, "var(--sunken)"], [1, PALETTE[0]]],
        "zmin": 0,
        "zmax": 1,
        "showscale": False,
        "xgap": 2,
        "ygap": 2,
    }
    return Chart(
        title=_("Confusion matrix"),
        data=[cells],
        layout={
            "xaxis": drawing.axis(_("Answer"), showgrid=False, **labels),
            "yaxis": drawing.axis(_("True class"), showgrid=False, autorange="reversed", **labels),
        },
        height=min(220 + 30 * len(names), 800),
        half=True,
    )


def _by_class(confusion: Confusion, names: Sequence[str]) -> Grid:
    measures = (
        (_("Sensitivity"), _("The share of the class that is found.")),
        (_("Specificity"), _("The share of the other objects that are not taken for this class.")),
        (_("Precision"), _("The share of the answers naming this class that are right.")),
    )
    return Grid(
        title=_("Class by class"),
        headings=header(
            _("Class"), numeric(_("Objects")), *(numeric(text, 3, help) for text, help in measures)
        ),
        rows=[
            [name, own.objects, own.sensitivity, own.specificity, own.precision]
            for name, own in zip(names, confusion.classes, strict=True)
        ],
        half=True,
    )


def hard_objects(context: Context) -> list[Panel]:
    findings = common.findings_of(context)
    hard, classes = findings.hard_objects, findings.validation.classes
    if not hard:
        return [Note(text=_("Every object gets its right class in most of the answers."))]
    objects = context.object_cells([each.row for each in hard], tested=True)
    wrong = _("The percentage of all answers about the object, by every method and repeat, that were wrong.")
    grid = Grid(
        title=_("Objects that most methods get wrong"),
        caption=_(
            "The hardest come first. Check their labels and measurements: some may be mistakes in the table."
        ),
        headings=header(
            _("Object"),
            _("Its class"),
            _("Mostly taken for"),
            numeric(_("Wrong answers, %"), 0, wrong),
            numeric(_("By the leader, %"), 0),
        ),
        rows=[
            [
                cell,
                classes[each.label],
                classes[each.mistaken_for],
                100 * each.wrong_share,
                100 * each.wrong_by_leader,
            ]
            for cell, each in zip(objects, hard, strict=True)
        ],
    )
    return [grid]


def run_predictions(context: RunContext) -> list[Panel]:
    predicted = context.arrays["predicted"]
    answer, sure, truth = (
        predicted[0],
        context.arrays["reliability"][0],
        common.true_classes(context.comparison),
    )
    tested = np.flatnonzero(answer >= 0)
    right = answer == truth
    orders = {
        "mistakes": (_("Surest mistakes first"), np.where(right, sure, -sure)),
        "unsure": (_("Least sure first"), sure),
    }
    choices, rows = page_of(context, tested, orders)
    series: list[Series] = [
        (_("Right"), sure[tested][right[tested]], {"color": colour(0)}),
        (_("Wrong"), sure[tested][~right[tested]], {"color": colour(4), "pattern": HATCHED}),
    ]
    meaning = _("The estimated chance that the answer is right.")
    grid = Grid(
        title=_("Answers"),
        caption=_(
            "Each was given while the object was held out of training, in the first repeat. A sure mistake "
            "that comes every time may be a wrong label."
        ),
        headings=header(
            _("Object"),
            _("Class"),
            _("Answer"),
            numeric(_("Reliability"), 2, meaning),
            numeric(
                _("Times right, of {repeats}", repeats=len(predicted)),
                help=_("Over all repeats of the validation."),
            ),
        ),
        rows=[
            [
                cell,
                context.label_cell(int(truth[row])),
                context.label_cell(int(answer[row])).model_copy(
                    update={"tone": None if right[row] else "bad"}
                ),
                float(sure[row]),
                int((predicted[:, row] == truth[row]).sum()),
            ]
            for cell, row in zip(context.comparison.object_cells(rows, tested=True), rows, strict=True)
        ],
    )
    return [histogram(series, _("Reliability"), meaning), *choices, grid]
