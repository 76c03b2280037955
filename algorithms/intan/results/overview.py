"""The top of the Experiment page: the table of results and the interval plot."""

from collections.abc import Sequence
from dataclasses import dataclass

from intan.evaluation.results import Measure
from intan.evaluation.task import Task
from intan.i18n import _
from intan.messages import N_
from intan.results import drawing
from intan.results.context import Context, run_colour
from intan.results.panels import Chart
from intan.results.schemas import ComparisonView, ResultView
from intan.results.views import views_of

MOST_MEASURES = 3


@dataclass(frozen=True)
class Overview:
    table: ComparisonView
    measures: list[Measure]
    results: list[ResultView]
    colours: dict[int, str]
    chart: Chart | None
    facts: dict[str, tuple[str, str]]

    @classmethod
    def of(cls, context: Context) -> "Overview":
        table = ComparisonView.of(context.comparison, context.experiment.plan)
        results = [
            ResultView.of(run, table.dataset_id, context.comparison.conclusion) for run in context.runs
        ]
        colours = {run.id: run_colour(run) for run in context.runs}
        measures = leading_measures(context.task, table.measure, results)
        chart = (
            interval_plot(results, colours, measures[0], table.chance) if measures and table.measure else None
        )
        return cls(table, measures, results, colours, chart, facts_of(context.task, results))

    @property
    def remarks(self) -> dict[str, list[str]]:
        """Each notice once, with the methods that raised it."""
        remarks: dict[str, list[str]] = {}
        for result in self.results:
            for notice in result.notices:
                remarks.setdefault(notice.text, []).append(result.label)
        return remarks


def facts_of(task: Task, results: Sequence[ResultView]) -> dict[str, tuple[str, str]]:
    """The title and meaning of each fact beside the scores that some result has."""
    facts = {
        "features_used": (N_("Features"), N_("How many features the method ends up using, on average.")),
        "model_size": views_of(task).model_size,
    }
    return {name: words for name, words in facts.items() if any(getattr(each, name) for each in results)}


def leading_measures(task: Task, primary: str | None, results: Sequence[ResultView]) -> list[Measure]:
    """The measure that ranks the results, then one that needs no cut-off, then others that any result has."""
    defined = {key for result in results for key, score in result.scores.items() if score.mean is not None}
    measures = [measure for measure in task.measures.values() if measure.key in defined]
    return sorted(measures, key=lambda each: (each.key != primary, each.guessing is None))[:MOST_MEASURES]


def interval_plot(
    results: Sequence[ResultView], colours: dict[int, str], measure: Measure, chance: float | None
) -> Chart:
    rows = [
        (result.label, colours[result.run_id], score)
        for result in results
        if (score := result.scores.get(measure.key)) and score.mean is not None
    ]
    chart = drawing.dots_with_intervals(_(measure.title), _(measure.help), _(measure.title), rows)
    if chance is not None:
        place = {"x": chance, "y": 1, "yref": "paper", "yanchor": "bottom", "showarrow": False}
        chart.layout |= {
            "shapes": [drawing.upright_guide(chance)],
            "annotations": [place | {"text": _("chance")}],
        }
    if any(score.low is not None for *_look, score in rows):
        chart.caption += " " + _("Each line is a 95% interval: the scores that the data cannot rule out.")
    return chart
