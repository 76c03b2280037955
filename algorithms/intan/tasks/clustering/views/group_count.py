"""“How many groups?”: the recommendation, each index's vote and curve, and the tables without groups."""

from dataclasses import replace

from intan import catalogue
from intan.catalogue.parameters import Choice, Integer, Parameter
from intan.i18n import _, say
from intan.messages import N_
from intan.methods.cluster_count.report import MOST_SWEPT, SWEEP_ROWS, CountReport, Vote
from intan.plain import typed
from intan.results import drawing
from intan.results.context import Context
from intan.results.panels import Cell, Chart, Grid, Note, Panel, header, numeric
from intan.results.snapshot import Analysis
from intan.results.views import AnalysisKind


def parameters(context: Context) -> list[Parameter]:
    meta = context.profile.shape
    sample = replace(meta, rows=min(meta.rows, SWEEP_ROWS))
    methods = {
        entry.key: entry.name
        for entry in catalogue.entries("clustering")
        if "n_clusters" in entry.defaults
        and "categories" not in entry.capabilities
        and not entry.objection(sample)
    }
    return [
        Choice(
            name="algorithm",
            title=N_("Method"),
            help=N_("It clusters samples of the table a few hundred times, so a slow one takes minutes."),
            default="kmeans",
            choices=methods,
        ),
        Integer(
            name="max_clusters",
            title=N_("Most clusters to try"),
            help=N_("Leave empty to go well past a first estimate."),
            default=None,
            optional=True,
            low=2,
            high=MOST_SWEPT,
        ),
    ]


def show(context: Context, analysis: Analysis) -> list[Panel]:
    report: CountReport = typed(CountReport, analysis.results[0])
    return [
        Note(text=" ".join(map(say, report.sentences))),
        _votes(report, say(catalogue.get(analysis.params["algorithm"]).title)),
        _nulls(report),
        *(Note(text=say(notice)) for notice in report.notices),
        *(_curve(vote, report.recommended) for vote in report.votes),
    ]


def _votes(report: CountReport, method: str) -> Grid:
    voters: dict[int | None, list[str]] = {}
    for vote in report.votes:
        voters.setdefault(vote.choice, []).append(say(vote.title))
    words = {None: _("Undecided"), 1: _("None")}
    order = sorted(voters, key=lambda choice: (choice is None, -len(voters[choice]), choice))
    return Grid(
        title=_("Votes"),
        caption=_(
            "What each index chooses among the partitions made by {method}. "
            "On the curves below, a ring marks that choice and a dotted line the recommendation.",
            method=method,
        ),
        headings=header(_("Groups"), numeric(_("Votes")), _("Indices")),
        rows=[
            [
                Cell(value=words.get(choice, choice), tone="good" if choice == report.recommended else None),
                len(voters[choice]),
                "; ".join(voters[choice]),
            ]
            for choice in order
        ],
        half=True,
    )


def _nulls(report: CountReport) -> Grid:
    return Grid(
        title=_("Against tables without groups"),
        caption=_(
            "This table's best silhouette is {value}. Beating every kind of table below is strong evidence "
            "of groups; failing to proves nothing.",
            value=report.nulls[0].observed,
        ),
        headings=header(
            _("Kind of table"),
            numeric(_("Best silhouette"), 3, _("The highest of 19 such tables.")),
            numeric(_("p"), 2, _("With 19 tables it cannot fall below 0.05.")),
            _("Beaten"),
        ),
        rows=[
            [
                say(null.title),
                null.highest,
                null.p,
                Cell(value=_("Yes"), tone="good") if null.rejected else Cell(value=_("No"), tone="muted"),
            ]
            for null in report.nulls
        ],
        half=True,
    )


def _curve(vote: Vote, recommended: int) -> Chart:
    traces = [drawing.line(vote.counts, vote.values, "var(--accent)", marked=True, width=1.5)]
    if vote.choice in vote.counts:
        traces.append(drawing.ring(vote.choice, vote.values[vote.counts.index(vote.choice)]))
    x_axis = drawing.axis(_("Number of clusters")) | ({"dtick": 1} if max(vote.counts) <= 15 else {})
    layout = {"showlegend": False, "xaxis": x_axis, "yaxis": drawing.axis(_("Index"))}
    if min(vote.counts) <= recommended <= max(vote.counts):
        layout["shapes"] = [drawing.upright_guide(recommended)]
    return Chart(
        title=say(vote.title), caption=say(vote.rule), data=traces, layout=layout, height=200, half=True
    )


KIND = AnalysisKind(
    key="how_many_groups",
    title=N_("How many groups?"),
    description=N_(
        "Lets thirteen indices vote on the number of clusters, and tests whether there are groups at all."
    ),
    button=N_("Count the groups"),
    compute="intan.tasks.clustering.analyses:count_groups",
    show=show,
    parameters=parameters,
)
