"""Which features the selecting methods chose, and how steadily."""

from intan.i18n import _
from intan.results import drawing
from intan.results.context import Context
from intan.results.panels import Chart, Grid, Panel, Row, header, numeric
from intan.tasks.classification.findings import FeatureChoice
from intan.tasks.classification.views import common

MOST_BARS = 25


def build(context: Context) -> list[Panel]:
    by_run = {choice.run_id: choice for choice in common.findings_of(context).features}
    choice = drawing.choose_run(context, list(by_run))
    return [_stability(context, by_run), choice, _bars(context, by_run[int(choice.value)])]


def _stability(context: Context, by_run: dict[int, FeatureChoice]) -> Grid:
    measure = context.measure
    others = [each.run_id for each in common.findings_of(context).confusion if each.run_id not in by_run]
    listed = [*by_run, *others[:1]]
    stability = _("1 if every fold chooses the same features, about 0 if the choice is random (Nogueira).")
    chosen = _("In a fold where a blend of methods uses all features, only its weightiest count as chosen.")
    return Grid(
        title=_("How steady the choice is"),
        caption=_(
            "Folds share most of their rows, so even in pure noise stability can reach 0.3. "
            "Read it beside the score, and beside the best method that keeps all features."
        ),
        headings=header(
            _("Method"),
            drawing.measure_heading(measure),
            numeric(_("Features per fold"), 1),
            numeric(_("Chosen at least once"), help=chosen),
            numeric(_("Stability"), 2, stability),
        ),
        rows=[_row(context, run.id, by_run.get(run.id)) for run in context.runs if run.id in listed],
    )


def _row(context: Context, run_id: int, choice: FeatureChoice | None) -> Row:
    summary = context.run(run_id).summary
    assert summary is not None
    score = drawing.score_cell(summary.scores.get(context.measure.key))
    steadiness = (choice.ever_chosen, choice.stability) if choice else (None, None)
    return [drawing.method_cell(context, run_id), score, summary.features_used, *steadiness]


def _bars(context: Context, choice: FeatureChoice) -> Chart:
    names, shares = choice.names[:MOST_BARS], choice.shares[:MOST_BARS]
    axis, colour = (
        drawing.axis(_("Share of folds that chose it"), **drawing.SHARES),
        context.colour(choice.run_id),
    )
    return drawing.bar_chart(_("The features chosen most often"), names, shares, colour, axis)
