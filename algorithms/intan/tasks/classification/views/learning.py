"""The tab that asks whether more rows would help."""

from intan.catalogue.parameters import Integer
from intan.i18n import _, say
from intan.messages import N_
from intan.plain import typed
from intan.results import drawing
from intan.results.context import Context
from intan.results.panels import MARKERS, Chart, Note, Panel
from intan.results.snapshot import Analysis
from intan.results.views import AnalysisKind
from intan.tasks.classification.findings import LEARNING_SHARES, LearningPoint
from intan.tasks.classification.views import common


def parameters(context: Context) -> list[Integer]:
    methods = min(len(common.refittable(context)), drawing.MOST_LINES)
    leaders = Integer(
        name="methods",
        title=N_("Methods"),
        help=N_("How many of the leading methods to draw."),
        default=min(methods, 3),
        low=1,
        high=methods,
    )
    return [leaders]


def show(context: Context, analysis: Analysis) -> list[Panel]:
    curves: dict[int, list[LearningPoint]] = {}
    for part in analysis.results:
        curves.setdefault(part["run_id"], []).append(typed(LearningPoint, part["point"]))
    traces = []
    for place, (run_id, points) in enumerate(curves.items()):
        scores, colour = [point.score for point in points], context.colour(run_id)
        rows, means = [round(point.rows) for point in points], [score.mean for score in scores]
        line = drawing.line(rows, means, colour, context.label(run_id), marked=True, width=2)
        marker = {"size": 8, "symbol": MARKERS[place]}
        traces.append(line | {"error_y": drawing.error_bars(scores, colour), "marker": marker})
    chart = Chart(
        title=_("Learning curve"),
        caption=_("A curve that still rises at its right end promises a better score from more objects."),
        data=traces,
        layout={
            "xaxis": drawing.axis(_("Training rows"), rangemode="tozero"),
            "yaxis": drawing.axis(_(context.measure.title)),
            "showlegend": True,
            **drawing.chance_line(context),
        },
        height=400,
    )
    undefined = {
        run_id: _(
            "{method} has no score on few rows. {cause}", method=context.label(run_id), cause=say(cause)
        )
        for run_id, points in curves.items()
        for point in points
        if (cause := point.score.undefined)
    }
    return [chart, *(Note(text=text) for text in undefined.values())]


KIND = AnalysisKind(
    key="learning_curve",
    title=N_("Would more objects help?"),
    description=N_(
        "Trains the leading methods on parts of each training fold, and tests them on the same rows."
    ),
    button=N_("Draw the learning curve"),
    applies=common.can_refit,
    compute="intan.tasks.classification.analyses:learning_step",
    show=show,
    parameters=parameters,
    parts=lambda context, params: params["methods"] * len(LEARNING_SHARES),
)
