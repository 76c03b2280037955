"""The score against a swept parameter, for any task."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from intan.evaluation import sweeps, titles
from intan.evaluation.plan import Candidate
from intan.evaluation.results import Measure, Score
from intan.i18n import _, say
from intan.messages import N_
from intan.results import drawing, panels
from intan.results.context import Context
from intan.results.panels import Chart, Note, Panel
from intan.results.snapshot import Run
from intan.results.views import Tab

WIDE_RANGE = 30  # Values that span this ratio are drawn on a logarithmic axis.

TUNE_INSTEAD = N_(
    "The best point of a sweep owes part of its score to luck. "
    "For an honest score of the best setting, tune the parameter instead."
)


def applies(context: Context) -> bool:
    ranked = context.comparison.conclusion and context.comparison.conclusion.measure
    return bool(ranked) and bool(_sweeps(context))


def build(advice: str, context: Context) -> list[Panel]:
    known = context.task.measures
    scored = [key for key in known if any(run.mean(key) is not None for run in context.runs)]
    first = context.comparison.conclusion and context.comparison.conclusion.measure
    keys = sorted(scored, key=lambda key: key != first)
    choice = context.choose("measure", _("Measure"), {key: _(known[key].title) for key in keys})
    guide = drawing.chance_line(context) if choice.value == first else {}
    found: list[Panel] = [choice]
    found += [_chart(context, names, runs, known[choice.value], guide) for names, runs in _sweeps(context)]
    return [*found, Note(text=_(advice))] if advice else found


def _sweeps(context: Context) -> list[tuple[tuple[str, ...], list[Run]]]:
    runs = context.comparison.runs
    found = sweeps.families([run.candidate for run in runs])
    return [(names, [runs[position] for position in positions]) for names, positions in found]


def _chart(
    context: Context, names: Sequence[str], runs: Sequence[Run], measure: Measure, guide: dict[str, Any]
) -> Chart:
    """The parameter with the most values runs along x, and each setting of the others gets a line."""
    points = [run.candidate for run in runs]
    along = max(names, key=lambda name: len(sweeps.values_of(points, name)))
    parameter, values = points[0].parameter(along), sweeps.values_of(points, along)
    x_axis = drawing.axis(_(parameter.title))
    numeric = all(type(value) in (int, float) for value in values)
    if numeric:
        values.sort()
        x_axis["type"] = "log" if values[0] > 0 and values[-1] / values[0] >= WIDE_RANGE else "linear"
    places = values if numeric else list(range(len(values)))
    if not numeric or len(values) <= 12:
        x_axis |= {"tickvals": places, "ticktext": [say(titles.shown(parameter, value)) for value in values]}

    lines: dict[str, list[Run]] = {}
    for run in sorted(runs, key=lambda run: values.index(run.candidate.value(along))):
        lines.setdefault(_settings(run.candidate, [name for name in names if name != along]), []).append(run)
    traces = []
    for number, (name, own) in enumerate(lines.items()):
        scores = [run.scores.get(measure.key, Score(None)) for run in own]
        # One line joins points that keep their colours from the other charts.
        colour = panels.colour(number if len(lines) > 1 else -1)
        colours = [colour if len(lines) > 1 else context.colour(run.id) for run in own]
        traces.append(
            {
                "x": [places[values.index(run.candidate.value(along))] for run in own],
                "y": [score.mean for score in scores],
                "error_y": drawing.error_bars(scores, colour),
                "name": name,
                "mode": "lines+markers" if numeric else "markers",
                "line": {"color": colour, "width": 1.5},
                "marker": panels.marker(number) | {"color": colours, "size": 10},
                "text": [context.label(run.id) for run in own],
                "hovertemplate": "%{text}: %{y:.3f}<extra></extra>",
            }
        )
    layout = {"xaxis": x_axis, "yaxis": drawing.axis(_(measure.title)), "showlegend": len(lines) > 1, **guide}
    return Chart(title=say(sweeps.without(points[0], names).title), data=traces, layout=layout, height=380)


def _settings(candidate: Candidate, names: Sequence[str]) -> str:
    return ", ".join(say(titles.setting(candidate.parameter(name), candidate.value(name))) for name in names)


def tab(advice: str = "") -> Tab[Context]:
    return Tab("sweep", N_("Sweep"), partial(build, advice), applies)
