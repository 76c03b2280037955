"""ROC, precision-recall and calibration curves."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from intan.i18n import _
from intan.results import drawing
from intan.results.context import Context
from intan.results.panels import MARKERS, Chart, Note, Panel
from intan.tasks.classification.findings import Validation
from intan.tasks.classification.views import common

HEIGHT = 400
UNIT = {"range": [-0.03, 1.03]}
DIAGONAL = {"type": "line", "x0": 0, "y0": 0, "x1": 1, "y1": 1, "line": drawing.GUIDE, "layer": "below"}
HOVER = "%{x:.2f}; %{y:.2f}<extra>%{fullData.name}</extra>"


def trade_offs(context: Context) -> list[Panel]:
    findings = common.findings_of(context)
    curves = findings.curves[: drawing.MOST_LINES]
    about = _("Averaged over the folds. {positive}", positive=common.about_positive(findings.validation))
    roc = Chart(
        title=_("ROC curve"),
        caption=_("What finding more of the class costs in false alarms. The dotted line is guessing."),
        data=[_line(context, each.run_id, each.roc, start=[0]) for each in curves],
        layout=_layout(_("False alarms (1 − specificity)"), _("Sensitivity"), [DIAGONAL]),
        height=HEIGHT,
        half=True,
    )
    precision = Chart(
        title=_("Precision and recall"),
        caption=_("How many of the alarms are true, as more of the class is found."),
        data=[_line(context, each.run_id, each.precision) for each in curves],
        layout=_layout(_("Recall (sensitivity)"), _("Precision"), []),
        height=HEIGHT,
        half=True,
    )
    return [Note(text=about), roc, precision, *drawing.only_the_best(len(findings.curves))]


def calibration(context: Context) -> list[Panel]:
    findings = common.findings_of(context)
    curves = findings.calibration[: drawing.MOST_LINES]
    traces = [
        {
            "x": bins.stated,
            "y": bins.observed,
            "name": drawing.shortened(context.label(bins.run_id)),
            "mode": "lines+markers",
            "line": {"color": context.colour(bins.run_id), "width": 1},
            "marker": {
                "size": (5 + 25 * np.sqrt(np.divide(bins.objects, sum(bins.objects)))).round(1),
                "symbol": MARKERS[place % len(MARKERS)],
                "line": {"width": 0},
            },
            "hovertemplate": HOVER,
        }
        for place, bins in enumerate(curves)
    ]
    layout = _layout(_stated(findings.validation), _("How often it came true"), [DIAGONAL])
    chart = Chart(
        title=_("Do the stated probabilities come true?"),
        caption=_(
            "On the dotted line, of the objects given 80%, eight in ten turn out so. Larger marks stand for "
            "more objects. Methods that give no probabilities are not shown."
        ),
        data=traces,
        layout=layout | {"legend": {"itemsizing": "constant"}},
        height=HEIGHT,
    )
    return [chart, *drawing.only_the_best(len(findings.calibration))]


def _stated(validation: Validation) -> str:
    if validation.positive is None:
        return _("Stated probability of the answer")
    return _("Stated probability of {name:q}", name=validation.classes[validation.positive])


def _line(
    context: Context, run_id: int, values: Sequence[float], start: Sequence[float] = ()
) -> dict[str, Any]:
    return {
        "x": [*start, *np.linspace(0, 1, len(values)).round(4).tolist()],
        "y": [*start, *values],
        "name": drawing.shortened(context.label(run_id)),
        "mode": "lines",
        "line": {"color": context.colour(run_id), "width": 2},
        "hovertemplate": HOVER,
    }


def _layout(x: str, y: str, shapes: list[dict[str, Any]]) -> dict[str, Any]:
    return {
        "xaxis": drawing.axis(x, **UNIT),
        "yaxis": drawing.axis(y, **UNIT),
        "shapes": shapes,
        "showlegend": True,
    }
