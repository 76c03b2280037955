"""The top of the Experiment page: the table of results and the interval plot."""

from collections.abc import Sequence
from dataclasses import dataclass

from algorithms.evaluation.measures import MEASURES_OF
from algorithms.evaluation.results import Measure
from app.experiments.context import Context, run_colour
from app.experiments.schemas import ComparisonView, ResultView
from app.i18n import _
from app.web.panels import Chart

MOST_MEASURES = 3


@dataclass(frozen=True)
class Overview:
    table: ComparisonView
    measures: list[Measure]
    results: list[ResultView]
    colours: dict[int, str]
    chart: Chart | None

    @classmethod
    def of(cls, context: Context) -> "Overview":
        table = ComparisonView.of(context.comparison)
        results = [ResultView.of(run) for run in context.runs]
        colours = {run.id: run_colour(run) for run in context.runs}
        measures = leading_measures(context.experiment.task, table.measure, results)
        chart = (
            interval_plot(results, colours, measures[0], table.chance) if measures and table.measure else None
        )
        return cls(table, measures, results, colours, chart)

    @property
    def facts(self) -> list[str]:
        """The optional columns that some result has a value for."""
        return [
            name
            for name in ("features_used", "model_size")
            if any(getattr(each, name) for each in self.results)
        ]

    @property
    def remarks(self) -> dict[str, list[str]]:
        """Each notice once, with the methods that raised it."""
        remarks: dict[str, list[str]] = {}
        for result in self.results:
            for notice in result.notices:
                remarks.setdefault(notice.text, []).append(result.label)
        return remarks


def leading_measures(task: str, primary: str | None, results: Sequence[ResultView]) -> list[Measure]:
    """The measure that ranks the results, then the task's first few that any result has."""
    defined = {key for result in results for key, score in result.scores.items() if score.mean is not None}
    measures = [measure for measure in MEASURES_OF[task].values() if measure.key in defined]
    return sorted(measures, key=lambda measure: measure.key != primary)[:MOST_MEASURES]


def interval_plot(
    results: Sequence[ResultView], colours: dict[int, str], measure: Measure, chance: float | None
) -> Chart:
    scored = [
        (result, score, score.mean)
        for result in results
        if (score := result.scores.get(measure.key)) and score.mean is not None
    ]
    traces = []
    for row, (result, score, mean) in enumerate(scored):
        colour = colours[result.run_id]
        trace = {"x": [mean], "y": [row], "mode": "markers", "marker": {"color": colour, "size": 10}}
        trace |= {"text": [result.label], "hovertemplate": "%{text}: %{x:.3f}<extra></extra>"}
        if score.low is not None and score.high is not None:
            reach = {"array": [score.high - mean], "arrayminus": [mean - score.low]}
            trace["error_x"] = reach | {"color": colour, "thickness": 2, "width": 0}
        traces.append(trace)
    labels = [_shortened(result.label) for result, *_rest in scored]
    layout = {
        "showlegend": False,
        "xaxis": {"title": {"text": _(measure.title)}},
        "yaxis": {
            "tickvals": list(range(len(labels))),
            "ticktext": labels,
            "range": [len(labels) - 0.4, -0.6],
        },
    }
    if chance is not None:
        line = {"color": "var(--muted)", "dash": "dot", "width": 1.5}
        layout["shapes"] = [
            {"type": "line", "x0": chance, "x1": chance, "y0": 0, "y1": 1, "yref": "paper", "line": line}
        ]
        place = {"x": chance, "y": 1, "yref": "paper", "yanchor": "bottom"}
        layout["annotations"] = [place | {"text": _("chance"), "showarrow": False}]
    has_intervals = any("error_x" in trace for trace in traces)
    caption = (
        _("Each line is a 95% interval: the scores that the data cannot rule out.") if has_intervals else ""
    )
    return Chart(
        title=_(measure.title), caption=caption, data=traces, layout=layout, height=90 + 32 * len(labels)
    )


def _shortened(label: str, length: int = 44) -> str:
    """Cut in the middle, since candidates of one method differ at the end."""
    return label if len(label) <= length else f"{label[: length // 2]}…{label[-length // 2 + 1 :]}"
