"""The curves by which a method settled on something, such as the number of clusters."""

from typing import Any

from intan.i18n import _, say
from intan.messages import N_
from intan.methods.explanations import Curve
from intan.results.panels import Chart
from intan_app.work.experiments import drawing
from intan_app.work.experiments.context import run_colour
from intan_app.work.runs.context import RunContext, RunTab

MOST_MARKED = 60


def _chart(context: RunContext, curve: Curve) -> Chart:
    mode = "lines+markers" if len(curve.x) <= MOST_MARKED else "lines"
    line = {"x": curve.x, "y": curve.y, "mode": mode, "line": {"color": run_colour(context.run)}}
    traces: list[dict[str, Any]] = [
        line | {"hovertemplate": "%{x}: %{y:.4g}<extra></extra>", "showlegend": False}
    ]
    if curve.chosen in curve.x:
        ring = {"symbol": "circle-open", "size": 16, "color": "var(--text)", "line": {"width": 2}}
        place = {"x": [curve.chosen], "y": [curve.y[curve.x.index(curve.chosen)]]}
        traces.append(place | {"mode": "markers", "marker": ring, "name": _("Chosen"), "hoverinfo": "skip"})
    layout = {
        "showlegend": True,
        "xaxis": drawing.axis(say(curve.x_title)),
        "yaxis": drawing.axis(say(curve.y_title)),
    }
    return Chart(title=say(curve.title), data=traces, layout=layout)


TAB = RunTab(
    "curves",
    N_("Curves"),
    50,
    lambda context: bool(context.explained(Curve)),
    lambda context: [_chart(context, curve) for curve in context.explained(Curve)],
)
