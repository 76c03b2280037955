"""The features that a method chose or leant on, and how steadily it chose them."""

import numpy as np

from intan.arrays import Floats
from intan.evaluation.results import chosen_shares
from intan.i18n import _
from intan.methods.explanations import ChosenFeatures, selection
from intan.results import drawing
from intan.results.analyses import analysis_panels
from intan.results.context import run_colour
from intan.results.panels import Cell, Chart, Grid, Panel, Row, header, numeric
from intan.results.run_context import RunContext

MOST_LISTED = 200
MOST_BARS = 30
MOST_PASSED_OVER = 15


def build(context: RunContext) -> list[Panel]:
    explained = context.explained(ChosenFeatures)
    panels: list[Panel] = []
    if chosen := selection(explained):
        panels += _choice(context, chosen)
    for weighed in explained:
        if weighed.weighed_only and weighed.weights:
            chart = _bars(
                context, _("The weightiest features"), weighed.features, weighed.weights, _("Weight")
            )
            chart.caption = _(
                "How much the method leans on each. Features that repeat one another share the credit."
            )
            panels.append(chart)
    return [*panels, *analysis_panels(context.comparison, "non_randomness", context.run)]


def _choice(context: RunContext, chosen: ChosenFeatures) -> list[Panel]:
    if (shares := chosen_shares(context.arrays, len(context.term_names))) is None:
        return [_grid(context, chosen, None, [])]
    by_share = np.argsort(-shares, kind="stable")[: np.count_nonzero(shares)]
    passed_over = by_share[~np.isin(by_share, chosen.features)][:MOST_PASSED_OVER].tolist()
    title, axis = _("How often each was chosen"), _("Share of folds")
    chart = _bars(context, title, by_share.tolist(), shares[by_share].tolist(), axis, **drawing.SHARES)
    chart.caption = _(
        "The choice is made anew in every training fold. A feature that is seldom chosen may be luck."
    )
    grid = _grid(context, chosen, shares, passed_over)
    grid.half = chart.half = True
    return [grid, chart]


def _grid(context: RunContext, chosen: ChosenFeatures, shares: Floats | None, passed_over: list[int]) -> Grid:
    listed = chosen.features[:MOST_LISTED]
    headings = header(_("Feature"))
    rows: list[Row] = [[context.term_names[feature]] for feature in listed]
    rows += [
        [Cell(value=context.term_names[each], tone="muted", note=_("only in folds"))] for each in passed_over
    ]
    if chosen.weights:
        headings.append(numeric(_("Score"), 3, _("The method's own score for it.")))
        for row, weight in zip(
            rows, [*chosen.weights[:MOST_LISTED], *[None] * len(passed_over)], strict=True
        ):
            row.append(weight)
    if shares is not None:
        help = _("The share of training folds in which it was chosen too.")
        headings.append(numeric(_("Share of folds"), 2, help))
        for row, share in zip(rows, shares[listed + passed_over].tolist(), strict=True):
            row.append(share)
    caption = _("Chosen on all rows: {count}. The most important come first.", count=len(chosen.features))
    return Grid(title=_("Chosen features"), caption=caption, headings=headings, rows=rows)


def _bars(
    context: RunContext, title: str, features: list[int], values: list[float], axis: str, **scale: object
) -> Chart:
    names, colour = [context.term_names[feature] for feature in features[:MOST_BARS]], run_colour(context.run)
    return drawing.bar_chart(title, names, values[:MOST_BARS], colour, drawing.axis(axis, **scale))
