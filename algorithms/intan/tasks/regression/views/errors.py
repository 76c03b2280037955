"""Where a run's held-out predictions miss: against the truth, by range, by site and by object."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from intan.arrays import Floats, Ints
from intan.data import binned
from intan.evaluation.prediction_table import shares_by_id
from intan.evaluation.results import Arrays
from intan.i18n import _
from intan.notation import places_for, precise
from intan.results import by_category, drawing
from intan.results.context import Context, run_colour
from intan.results.exports import split_arrays
from intan.results.panels import Chart, Grid, Heading, Note, Panel, Row, header, numeric
from intan.results.run_context import RunContext
from intan.results.snapshot import Run
from intan.tasks.regression.scoring import Predictions, spread_of
from intan.tasks.regression.task import MEASURES, Findings

MOST_POINTS = 2000
MOST_LISTED = 30
RANGES = 5


@dataclass
class HeldOut:
    """One run's answers for the tested rows. What is drawn is the first repeat."""

    context: Context
    run: Run

    def __post_init__(self) -> None:
        splits = split_arrays(self.context)
        self.all_truth: Floats = splits["truth"]
        self.rows: Ints = np.flatnonzero(splits["fold"][0] >= 0)
        self.truth: Floats = self.all_truth[self.rows]
        self.predicted: Floats = self.arrays["predicted"][0, self.rows]
        self.misses: Floats = self.predicted - self.truth
        self.worst_first: Ints = np.argsort(-np.abs(self.misses), kind="stable")

    @cached_property
    def arrays(self) -> Arrays:
        return self.run.load_arrays()

    def measured(self, rows: Ints, weights: Floats) -> Callable[[str], Floats]:
        return Predictions.of(self.all_truth, self.arrays["predicted"][:, rows], rows, weights).measured

    def heading(self, text: str, help: str = "") -> Heading:
        return numeric(text, places_for(spread_of(self.truth) / 10), help)


def of_chosen_run(build: Callable[[HeldOut], list[Panel]]) -> Callable[[Context], list[Panel]]:
    def panels(context: Context) -> list[Panel]:
        runs = sorted(context.recommended_first, key=lambda run: run.is_baseline)
        choice = drawing.choose_run(context, [run.id for run in runs])
        return [choice, *build(HeldOut(context, context.run(int(choice.value))))]

    return panels


def of_run(context: RunContext) -> list[Panel]:
    held = HeldOut(context.comparison, context.run)
    return [*_charts(held), *worst(held)]


def fit(held: HeldOut) -> list[Panel]:
    findings = held.context.finding("regression", Findings)
    if not (findings and findings.optimism):
        return _charts(held)
    luck = _(
        "The leader was picked after looking. Over all held-out rows, picking the best method can be "
        "expected to give {measure} {score} on new objects.",
        measure=held.context.measure.name,
        score=precise(findings.optimism.corrected.mean or 0, 3),
    )
    return [*_charts(held), Note(text=luck)]


def _charts(held: HeldOut) -> list[Panel]:
    (dataset, first), target = held.context.tested, held.context.profile.target
    sample = np.random.default_rng(0).permutation(len(held.rows))[:MOST_POINTS]
    shown = np.union1d(sample, held.worst_first[:MOST_LISTED])
    thinned = _("Drawn: {shown} of {total}, with the largest misses.", shown=len(shown), total=len(held.rows))
    points = {
        "x": held.predicted[shown],
        "mode": "markers",
        "marker": {"color": run_colour(held.run), "size": 6, "opacity": 0.65},
        "text": dataset.table.row_ids(held.rows[shown] - first),
        "hovertemplate": "%{text}: %{x:.4g}; %{y:.4g}<extra></extra>",
    }

    def chart(title: str, caption: str, y: Floats, y_title: str, guide: dict[str, Any]) -> Chart:
        layout = {
            "showlegend": False,
            "xaxis": drawing.axis(_("Predicted {name}", name=target)),
            "yaxis": drawing.axis(y_title),
            "shapes": [{"type": "line", "line": drawing.GUIDE, **guide}],
        }
        caption = f"{caption} {thinned}" if len(shown) < len(held.rows) else caption
        return Chart(title=title, caption=caption, data=[points | {"y": y[shown]}], layout=layout, half=True)

    low, high = held.truth.min(), held.truth.max()
    return [
        chart(
            _("Predicted against true"),
            _("Each point is an object, predicted while it was held out. The dotted line is exact."),
            held.truth,
            _("True {name}", name=target),
            {"x0": low, "y0": low, "x1": high, "y1": high},
        ),
        chart(
            _("Residuals"),
            _("A bend means that the method misses a curve; a funnel, that errors grow with the value."),
            -held.misses,
            _("True minus predicted"),
            drawing.level_guide(0),
        ),
    ]


def by_range_and_site(held: HeldOut) -> list[Panel]:
    ranges = binned(held.predicted, int(np.clip(len(held.rows) // 10, 2, RANGES)))
    rows: list[Row] = []
    for inside in (ranges == each for each in range(ranges.max() + 1)):
        predicted = held.predicted[inside]
        found = Predictions.of(held.all_truth, held.predicted[inside], held.rows[inside])
        span = f"{precise(predicted.min(), 4)} … {precise(predicted.max(), 4)}"
        errors = [float(found.measured(key)[0]) for key in ("mae", "rmse")]
        rows.append([span, int(inside.sum()), *errors, float(-held.misses[inside].mean())])
    by_range = Grid(
        title=_("Error by range"),
        caption=_("The ranges are of the prediction, since that is all that is known of a new object."),
        headings=header(
            _("Predicted {name}", name=held.context.profile.target),
            numeric(_("Rows")),
            *(held.heading(_(MEASURES[key].title), _(MEASURES[key].help)) for key in ("mae", "rmse")),
            held.heading(_("True minus predicted"), _("On average. Above 0, the method answers too low.")),
        ),
        rows=rows,
    )
    repeats = len(held.arrays["predicted"])
    return [by_range, *by_category.panels(held.context, list(MEASURES.values()), held.measured, repeats)]


def worst(held: HeldOut) -> list[Panel]:
    places, context = held.worst_first[:MOST_LISTED], held.context
    cells = context.object_cells(held.rows[places].tolist(), tested=True)
    figures = np.column_stack([held.truth, held.predicted, -held.misses])[places].tolist()
    rows: list[Row] = [[cell, *numbers] for cell, numbers in zip(cells, figures, strict=True)]
    headings = header(
        _("Object"), *map(held.heading, (_("True value"), _("Prediction"), _("True minus predicted")))
    )
    if "behind" in held.arrays:
        ids = context.table.row_ids()
        help = _("The training objects that weigh most in the answer.")
        headings.append(Heading(text=_("Based on"), help=help))
        for row, at in zip(rows, held.rows[places], strict=True):
            row.append(shares_by_id(ids, held.arrays["behind"][at], held.arrays["shares"][at]))
    caption = _("Check these against your records: a large miss is often a typing error or a wrong unit.")
    return [Grid(title=_("The largest misses"), caption=caption, headings=headings, rows=rows)]
