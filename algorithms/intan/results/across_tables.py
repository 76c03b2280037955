"""One experiment over many tables: ranks, the critical-difference diagram, and who beat whom how often."""

from typing import Any

from intan.evaluation.results import TablesConclusion
from intan.i18n import _
from intan.messages import N_
from intan.notation import number
from intan.plain import typed
from intan.results import drawing
from intan.results.context import Context
from intan.results.exports import NOTHING_TO_EXPORT
from intan.results.panels import Cell, Chart, Grid, Panel, Row, header, numeric
from intan.results.snapshot import Comparison, NothingToShow
from intan.results.views import Tab

MOST_DUELS = 200
BAR_SPACING = 0.4  # In rows of the diagram.


def applies(context: Context) -> bool:
    return bool(context.experiment.load_findings().get("tables", {}).get("ranking"))


def build(context: Context) -> list[Panel]:
    found, run_ids = _found(context)
    return [
        part(context, found, run_ids) for part in ((_diagram, _duels, _scores) if found.duels else (_scores,))
    ]


def score_matrix(context: Context) -> Grid:
    if not applies(context):
        raise NothingToShow(NOTHING_TO_EXPORT())
    return _scores(context, *_found(context))


def diagram(context: Context) -> Chart | None:
    """On the page it stands right under the verdict, before any one table."""
    if not applies(context):
        return None
    found, run_ids = _found(context)
    return _diagram(context, found, run_ids) if found.duels else None


def _found(context: Context) -> tuple[TablesConclusion, list[int]]:
    """With the runs of the table in view: a candidate has the same position, label and colour on each."""
    stored = context.experiment.load_findings()["tables"]
    return typed(TablesConclusion, stored), [run.id for run in context.comparison.runs]


def _diagram(context: Context, found: TablesConclusion, run_ids: list[int]) -> Chart:
    ranked, cliques = [run_ids[position] for position in found.ranking], found.cliques or ()
    top = -0.6 - BAR_SPACING * (len(cliques) + 0.5)
    traces: list[dict[str, Any]] = [
        {
            "x": [0, rank, rank],
            "y": [row, row, top],
            "mode": "lines+markers",
            "line": {"color": context.colour(run_id), "width": 1.5},
            "marker": {"size": [0, 9, 0], "opacity": 1, "line": {"width": 0}},
            "hoverinfo": "skip",
        }
        for row, (run_id, rank) in enumerate(zip(ranked, found.mean_ranks, strict=True))
    ]
    traces += [
        {
            "x": [found.mean_ranks[first] - 0.04, found.mean_ranks[last] + 0.04],
            "y": [top + BAR_SPACING * (bar + 1)] * 2,
            "mode": "lines",
            "line": {"color": "var(--text)", "width": 4},
            "hoverinfo": "skip",
        }
        for bar, (first, last) in enumerate(cliques)
    ]
    ranks = {"side": "top", "range": [0.8, len(ranked) + 0.2], "dtick": 1 + len(ranked) // 16}
    names = [
        f"{context.label(run)} · {number(rank, 2)}"
        for run, rank in zip(ranked, found.mean_ranks, strict=True)
    ]
    return Chart(
        title=_("Mean ranks") if found.cliques is None else _("Critical-difference diagram"),
        caption=_("There are too few tables to test which differences are real.")
        if found.cliques is None
        else _("A thick bar joins methods that these tables cannot tell apart."),
        data=traces,
        layout={
            "showlegend": False,
            "xaxis": drawing.axis(
                _("Mean rank (1 is best)"), showgrid=False, showline=True, ticks="outside", **ranks
            ),
            "yaxis": drawing.named_rows(names, range=[len(ranked) - 0.3, top], showgrid=False),
        },
        height=110 + 32 * len(ranked) + 14 * len(cliques),
    )


def _duels(context: Context, found: TablesConclusion, run_ids: list[int]) -> Grid:
    caption = _("On how many tables the first method did better than, as well as and worse than the second.")
    if found.friedman_p is not None:
        friedman = _("Friedman’s test that all methods are alike gives p = {p}.", p=found.friedman_p)
        if found.friedman_p < 0.001:
            friedman = _("Friedman’s test that all methods are alike gives p < {p}.", p=0.001)
        caption = f"{caption} {friedman}"
    tested = any(duel.p is not None for duel in found.duels)
    p_help = _("Wilcoxon’s signed-rank test over the tables, adjusted for the number of pairs (Holm).")
    return Grid(
        title=_("Pair by pair"),
        caption=caption,
        headings=header(
            _("Method"),
            _("Compared with"),
            *(numeric(text) for text in (_("Wins"), _("Ties"), _("Losses"))),
            *([numeric(_("Adjusted p"), 3, p_help)] if tested else []),
        ),
        rows=[
            [
                drawing.method_cell(context, run_ids[duel.first]),
                drawing.method_cell(context, run_ids[duel.second]),
                *(duel.wins, duel.ties, duel.losses),
                *([drawing.p_cell(duel.p)] if tested else []),
            ]
            for duel in found.duels[:MOST_DUELS]
        ],
    )


def _scores(context: Context, found: TablesConclusion, run_ids: list[int]) -> Grid:
    measure = context.task.measures[found.measure]
    positions = [*found.ranking, *(at for at in range(len(run_ids)) if at not in found.ranking)]

    def row(comparison: Comparison) -> Row:
        cells = [
            drawing.score_cell(summary.scores.get(measure.key), interval=False)
            if (summary := comparison.runs[position].summary)
            else Cell(value=_("failed"), tone="bad")
            for position in positions
        ]
        scored = [(measure.sign * cell.value, cell) for cell in cells if isinstance(cell.value, float)]
        best = max((value for value, _cell in scored), default=0)
        for value, cell in scored:
            cell.tone = "good" if best - value < 1e-12 else None
        link = f"/experiments/{context.experiment.id}?dataset_id={comparison.dataset.id}"
        return [Cell(value=comparison.dataset.name, link=link), *cells]

    return Grid(
        title=_("{measure} on each table", measure=_(measure.title)),
        caption=_(
            "The best on each table is green. A run with no score ranks last, and is tested as a guess."
        ),
        headings=header(_("Table"), *(numeric(context.label(run_ids[at]), 3) for at in positions)),
        rows=[row(comparison) for comparison in context.experiment.comparisons],
    )


TAB = Tab("tables", N_("Across tables"), build, applies, across_tables=True)
