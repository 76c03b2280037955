"""Which differences between methods are real. A task keeps them as ``pairwise`` among its findings."""

from collections.abc import Sequence
from typing import Any

from intan.evaluation.results import Judgement, Pair, Pairwise
from intan.i18n import _
from intan.messages import N_
from intan.plain import typed
from intan.results import drawing
from intan.results.context import Context
from intan.results.panels import Cell, Chart, Grid, Heading, Panel, Tone, header, numeric
from intan.results.views import Tab

JUDGEMENTS: dict[Judgement, tuple[str, Tone]] = {
    "better": (N_("Better"), "good"),
    "worse": (N_("Worse"), "bad"),
    "equivalent": (N_("Equivalent"), None),
    "cannot_tell": (N_("Cannot tell"), "muted"),
}


def stored(context: Context) -> Any:
    return context.comparison.load_findings().get(context.task.name, {}).get("pairwise")


def build(context: Context) -> list[Panel]:
    pairwise: Pairwise = typed(Pairwise, stored(context))
    negligible = pairwise.negligible or context.experiment.plan.equivalence
    panels: list[Panel] = []
    if firsts := list(dict.fromkeys(run for pair in pairwise.pairs for run in (pair.first, pair.second))):
        choice = drawing.choose_run(context, firsts)
        pairs = _seen_from(int(choice.value), pairwise.pairs)
        panels += [choice, _plot(context, pairs, negligible), _pairs(context, pairs, negligible)]
    if pairwise.against_baseline:
        panels.append(_against_baseline(context, pairwise.against_baseline, pairwise.baseline_measure))
    return panels


def _seen_from(run_id: int, pairs: Sequence[Pair]) -> list[Pair]:
    return [
        pair if pair.first == run_id else pair.reversed()
        for pair in pairs
        if run_id in (pair.first, pair.second)
    ]


def _plot(context: Context, pairs: Sequence[Pair], negligible: float) -> Chart:
    title = _(
        "The lead of {method} in {measure}",
        method=context.label(pairs[0].first),
        measure=context.measure.name,
    )
    caption = _(
        "Right of the dotted line it is ahead. Each line is a 95% interval for one pair; "
        "the grey band holds differences too small to matter."
    )
    rows = [(context.label(pair.second), context.colour(pair.second), pair.difference) for pair in pairs]
    chart = drawing.dots_with_intervals(title, caption, _("Lead"), rows)
    zero = drawing.upright_guide(0) | {"layer": "below"}
    band = {"type": "rect", "x0": -negligible, "x1": negligible, "fillcolor": "var(--line)"}
    chart.layout["shapes"] = [zero | band | {"line": {"width": 0}}, zero]
    return chart


def _test_headings() -> list[Heading]:
    p_help = _("How often luck alone gives such a difference, adjusted for the number of comparisons (Holm).")
    return header(
        numeric(_("Lead"), 3, _("The mean difference, with its 95% interval.")),
        numeric(_("Adjusted p"), 3, p_help),
        _("Finding"),
    )


def _test_cells(pair: Pair) -> list[Cell]:
    finding, tone = JUDGEMENTS[pair.judgement]
    return [drawing.score_cell(pair.difference), drawing.p_cell(pair.p), Cell(value=_(finding), tone=tone)]


def _pairs(context: Context, pairs: Sequence[Pair], negligible: float) -> Grid:
    chances = {
        _("P(better)"): N_("The probability that it truly leads by more than {margin}."),
        _("P(equivalent)"): N_("The probability that the true difference is under {margin}."),
        _("P(worse)"): N_("The probability that it truly trails by more than {margin}."),
    }
    return Grid(
        title=_("Pair by pair"),
        caption=_(
            "Findings allow for the many pairs compared, so an interval may miss zero beside “Cannot tell”. "
            "Those about the leader follow the verdict, which needs less allowance than p makes."
        ),
        headings=header(
            _("Compared with"),
            *_test_headings(),
            *(numeric(text, 2, _(help, margin=negligible)) for text, help in chances.items()),
        ),
        rows=[
            [
                drawing.method_cell(context, pair.second),
                *_test_cells(pair),
                *(pair.chance_better, pair.chance_equivalent, pair.chance_worse),
            ]
            for pair in pairs
        ],
    )


def _against_baseline(context: Context, pairs: Sequence[Pair], key: str) -> Grid:
    measures = context.task.measures
    return Grid(
        title=_("Better than guessing?"),
        caption=_("Each method against the baseline, which ignores the features."),
        headings=header(_("Method"), _("Measure"), *_test_headings()),
        rows=[
            [
                drawing.method_cell(context, pair.first),
                _(measures[pair.measure or key].title),
                *_test_cells(pair),
            ]
            for pair in pairs
        ],
    )


TAB = Tab("differences", N_("Differences"), build, stored)
