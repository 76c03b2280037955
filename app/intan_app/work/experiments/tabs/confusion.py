"""Which classes a method mistakes for which."""

from collections.abc import Sequence

import numpy as np

from intan.i18n import _
from intan.messages import N_
from intan.results.panels import PALETTE, Chart, Grid, Heading, Note, Panel
from intan.tasks.classification.findings import Confusion
from intan_app.work.experiments import classification, drawing, shown
from intan_app.work.experiments.context import Context, Tab

MOST_CLASSES_WITH_NUMBERS = 15


def build(context: Context) -> list[Panel]:
    findings = classification.findings_of(context)
    by_run = {confusion.run_id: confusion for confusion in findings.confusion}
    choice = shown.choose_run(context, list(by_run))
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
        headings=[
            Heading(text=_("Class")),
            Heading(text=_("Objects"), numeric=True),
            *(Heading(text=text, help=help, numeric=True, places=3) for text, help in measures),
        ],
        rows=[
            [name, own.objects, own.sensitivity, own.specificity, own.precision]
            for name, own in zip(names, confusion.classes, strict=True)
        ],
        half=True,
    )


TABS = (
    Tab("confusion", N_("Confusion"), 40, lambda context: classification.has(context, "confusion"), build),
)
