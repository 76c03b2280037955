"""The tabs of all measures, and of the curves behind them."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from intan.arrays import Floats, Ints
from intan.evaluation.plan import LEAVING_OUT
from intan.i18n import _, say
from intan.results import by_category, drawing
from intan.results.context import Context
from intan.results.panels import MARKERS, Chart, Grid, Note, Panel, Row, header, numeric
from intan.tasks.classification.findings import Validation
from intan.tasks.classification.scoring import Predictions
from intan.tasks.classification.task import OF_ONE_CLASS
from intan.tasks.classification.views import common

FEWEST_IN_BIN = 5
HEIGHT = 400
MOST_PREDICTIONS = 10_000  # Of a larger table, fewer repeats are scored by category.
UNIT = {"range": [-0.03, 1.03]}
DIAGONAL = {"type": "line", "x0": 0, "y0": 0, "x1": 1, "y1": 1, "line": drawing.GUIDE, "layer": "below"}


def build(context: Context) -> list[Panel]:
    validation = common.findings_of(context).validation
    scores = {run.id: run.scores for run in context.runs if run.summary}
    measures = [
        each for each in context.task.measures.values() if any(each.key in own for own in scores.values())
    ]
    headings = [drawing.measure_heading(each) for each in measures]
    reasons = dict.fromkeys(
        _(
            "{measure} is undefined for some methods. {reason}",
            measure=_(measure.title),
            reason=say(score.undefined),
        )
        for measure in measures
        for own in scores.values()
        if (score := own.get(measure.key)) and score.undefined
    )
    rows: list[Row] = [
        [
            drawing.method_cell(context, run_id),
            *(drawing.score_cell(own.get(each.key), interval=False) for each in measures),
        ]
        for run_id, own in scores.items()
    ]
    grid = Grid(
        title=_("All measures"),
        caption=f"{_how_split(context, validation)} {common.about_positive(validation)}",
        headings=header(_("Method"), *headings),
        rows=rows,
    )
    panels: list[Panel] = [grid, *(Note(text=reason) for reason in reasons)]
    choice = drawing.choose_run(context, [run.id for run in context.recommended_first])
    chosen, intervals = int(choice.value), []
    if common.has(context, "pairwise"):
        intervals = [drawing.scores_grid(_("With 95% intervals"), context.task.measures, scores[chosen])]
    details = [*intervals, *_by_category(context, chosen, validation)]
    return [*panels, choice, *details] if details else panels


def _by_category(context: Context, run_id: int, validation: Validation) -> list[Panel]:
    arrays, truth = context.run(run_id).load_arrays(), common.true_classes(context)
    classes, positive = len(validation.classes), validation.positive
    repeats = min(len(arrays.get("scores", arrays["predicted"])), MOST_PREDICTIONS // len(truth) + 1)

    def measured(rows: Ints, weights: Floats) -> Callable[[str], Floats]:
        def part(name: str, repeat: int) -> Any:
            return arrays[name][repeat, rows] if name in arrays else None

        each = [
            Predictions(truth[rows], part("predicted", at), part("scores", at), classes, positive, weights)
            for at in range(repeats)
        ]
        # With one class, a balanced score would be that class's alone, and pass for the same thing.
        mixed = np.where((each[0].counts[0] > 0).sum(axis=1) > 1, 1, np.nan)
        return lambda key: (
            np.mean([one.measured(key) for one in each], axis=0)
            * (mixed if key == "balanced_accuracy" else 1)
        )

    keys = ("balanced_accuracy", "roc_auc", *(("accuracy",) if positive is None else OF_ONE_CLASS))
    return by_category.panels(context, [context.task.measures[key] for key in keys], measured, repeats)


def _how_split(context: Context, validation: Validation) -> str:
    facts = {"rows": validation.tested_rows, **vars(validation)}
    protocol = context.protocol
    if protocol == "test_table":
        return _("Scored once on a separate test table (rows: {rows}).", **facts)
    if protocol == "time":
        return _(
            "Each of {folds} periods was tested after training on the past, and all answers scored together.",
            **facts,
        )
    if protocol in LEAVING_OUT:
        if validation.groups:
            return _(
                "Each group was left out in turn (groups: {groups}), and all answers scored together.",
                **facts,
            )
        return _("Each row was left out in turn (rows: {rows}), and all answers scored together.", **facts)
    if validation.groups:
        return _("Means over {repeats} × {folds} folds that keep groups whole (groups: {groups}).", **facts)
    return _("Means over {repeats} × {folds} folds (rows: {rows}).", **facts)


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
    traces = []
    for place, bins in enumerate(curves):
        colour, name = context.colour(bins.run_id), context.label(bins.run_id)
        # One or two objects would throw a line to the chart's edge.
        kept = np.array(bins.objects) >= min(FEWEST_IN_BIN, sum(bins.objects) / 20)
        stated, observed, objects = np.array([bins.stated, bins.observed, bins.objects])[:, kept]
        sizes = (5 + 25 * np.sqrt(objects / sum(bins.objects))).round(1)
        marker = {"size": sizes, "symbol": MARKERS[place % len(MARKERS)], "line": {"width": 0}}
        line = drawing.line(stated, observed, colour, name, marked=True, width=1)
        traces.append(line | {"marker": marker})
    layout = _layout(_stated(findings.validation), _("How often it came true"), [DIAGONAL])
    chart = Chart(
        title=_("Do the stated probabilities come true?"),
        caption=_(
            "On the dotted line, of the objects given 80%, eight in ten turn out so. Larger marks stand for "
            "more objects; those of only a few are left out."
        ),
        data=traces,
        layout=layout | {"legend": {"itemsizing": "constant"}},
        height=HEIGHT,
    )
    return [_calibration_figures(context), chart, *drawing.only_the_best(len(findings.calibration))]


def _calibration_figures(context: Context) -> Grid:
    brier = context.task.measures["brier"]
    figures = {
        _(brier.title): _(brier.help),
        _("Calibration slope"): _(
            "1 is right. Below 1 the probabilities are too extreme; above 1, too timid."
        ),
        _("Calibration intercept"): _(
            "0 is right. Below 0 the probabilities are too high; above 0, too low."
        ),
    }
    rows: list[Row] = []
    for each in common.findings_of(context).calibration:
        score = drawing.score_cell(context.run(each.run_id).scores.get("brier"))
        rows.append([drawing.method_cell(context, each.run_id), score, each.slope, each.intercept])
    headings = [numeric(text, 3, help) for text, help in figures.items()]
    return Grid(title=_("Calibration"), headings=header(_("Method"), *headings), rows=rows)


def _stated(validation: Validation) -> str:
    if validation.positive is None:
        return _("Stated probability of the answer")
    return _("Stated probability of {name:q}", name=validation.classes[validation.positive])


def _line(
    context: Context, run_id: int, values: Sequence[float], start: Sequence[float] = ()
) -> dict[str, Any]:
    x = [*start, *np.linspace(0, 1, len(values)).round(4).tolist()]
    return drawing.line(x, [*start, *values], context.colour(run_id), context.label(run_id), width=2)


def _layout(x: str, y: str, shapes: list[dict[str, Any]]) -> dict[str, Any]:
    return {
        "xaxis": drawing.axis(x, **UNIT),
        "yaxis": drawing.axis(y, **UNIT),
        "shapes": shapes,
        "showlegend": True,
    }
