"""Which differences between methods are real. A task keeps them as ``pairwise`` among its findings."""

from collections.abc import Sequence
from typing import Any

from intan.evaluation.results import Judgement, Pair, Pairwise
from intan.i18n import _, say
from intan.messages import N_
from intan.plain import typed
from intan.results import drawing
from intan.results.context import Context
from intan.results.panels import Cell, Chart, Grid, Heading, Panel
from intan.results.views import Tab

JUDGEMENTS: dict[Judgement, str] = {
    "better": N_("Better"),
    "worse": N_("Worse"),
    "equivalent": N_("Equivalent"),
    "cannot_tell": N_("Cannot tell"),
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
    traces = [
        drawing.dot_with_interval(
            row, pair.difference, context.label(pair.second), context.colour(pair.second)
        )
        for row, pair in enumerate(pairs)
    ]
    upright = {"yref": "paper", "y0": 0, "y1": 1, "layer": "below"}
    band = {
        "type": "rect",
        "x0": -negligible,
        "x1": negligible,
        "fillcolor": "var(--line)",
        "line": {"width": 0},
    }
    return Chart(
        title=_(
            "The lead of {method} in {measure}",
            method=context.label(pairs[0].first),
            measure=say(context.measure.name),
        ),
        caption=_(
            "Right of the dotted line it is ahead. Each line is a 95% interval for one pair; "
            "the grey band holds differences too small to matter."
        ),
        data=traces,
        layout={
            "showlegend": False,
            "xaxis": drawing.axis(_("Lead")),
            "yaxis": drawing.named_rows([context.label(pair.second) for pair in pairs]),
            "shapes": [band | upright, drawing.upright_guide(0) | {"layer": "below"}],
        },
        height=90 + 30 * len(pairs),
    )


def _test_headings() -> list[Heading]:
    p_help = _("How often luck alone gives such a difference, adjusted for the number of comparisons (Holm).")
    return [
        Heading(
            text=_("Lead"), help=_("The mean difference, with its 95% interval."), numeric=True, places=3
        ),
        Heading(text=_("Adjusted p"), help=p_help, numeric=True, places=3),
        Heading(text=_("Finding")),
    ]


def _test_cells(pair: Pair) -> list[Cell]:
    finding = Cell(value=_(JUDGEMENTS[pair.judgement]))
    if pair.judgement != "equivalent":
        finding.tone = (
            "good" if pair.judgement == "better" else "bad" if pair.judgement == "worse" else "muted"
        )
    return [drawing.score_cell(pair.difference), drawing.p_cell(pair.p), finding]


def _pairs(context: Context, pairs: Sequence[Pair], negligible: float) -> Grid:
    chances = (
        (_("P(better)"), _("The probability that it truly leads by more than {margin}.", margin=negligible)),
        (
            _("P(equivalent)"),
            _("The probability that the true difference is under {margin}.", margin=negligible),
        ),
        (_("P(worse)"), _("The probability that it truly trails by more than {margin}.", margin=negligible)),
    )
    return Grid(
        title=_("Pair by pair"),
        caption=_(
            "Findings allow for the many pairs compared, so an interval may miss zero beside “Cannot tell”. "
            "Those about the leader follow the verdict, which needs less allowance than p makes."
        ),
        headings=[
            Heading(text=_("Compared with")),
            *_test_headings(),
            *(Heading(text=text, help=help, numeric=True, places=2) for text, help in chances),
        ],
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
        headings=[Heading(text=_("Method")), Heading(text=_("Measure")), *_test_headings()],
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
