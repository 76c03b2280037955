"""The parts from which charts and grids of results are made."""

from collections.abc import Mapping, Sequence
from typing import Any

from intan.evaluation.results import Measure, Score
from intan.i18n import _, say
from intan.notation import number, precise
from intan.results.context import Context
from intan.results.panels import Cell, Chart, Choice, Grid, Heading, Note, Row, header, numeric
from intan.results.schemas import ScoreView

GUIDE = {"color": "var(--muted)", "dash": "dot", "width": 1.5}
SHARES = {"range": [0, 1], "tickformat": ".0%"}  # Of an axis.
MOST_LINES = 8


def only_the_best(lines: int) -> list[Note]:
    return [Note(text=_("Only the leading methods are drawn."))] if lines > MOST_LINES else []


def axis(title: str, **settings: Any) -> dict[str, Any]:
    return {"title": {"text": title}, **settings}


def named_rows(names: Sequence[str], **settings: Any) -> dict[str, Any]:
    """A y axis on which row 0, 1, … from the top is labelled by these names."""
    labels = list(map(shortened, names))
    ticks = {"tickvals": list(range(len(names))), "ticktext": labels, "ticklabelstandoff": 6}
    return ticks | {"range": [len(names) - 0.4, -0.6], **settings}


def shortened(label: str, length: int = 72) -> str:
    """Cut in the middle, since candidates of one method differ at the end."""
    return label if len(label) <= length else f"{label[: length // 2]}…{label[-length // 2 + 1 :]}"


def line(
    x: Any, y: Any, colour: str, name: str = "", *, marked: bool = False, **style: Any
) -> dict[str, Any]:
    """One series of a chart. Hovering shows a point and the series' name."""
    return {
        "x": x,
        "y": y,
        "name": shortened(name),
        "mode": "lines+markers" if marked else "lines",
        "line": {"color": colour, **style},
        "hovertemplate": "%{x:.4~g}: %{y:.4~g}<extra>" + ("%{fullData.name}" if name else "") + "</extra>",
    }


def ring(x: float, y: float | None) -> dict[str, Any]:
    """Around the point of a curve that was chosen."""
    look = {"symbol": "circle-open", "size": 15, "color": "var(--text)", "line": {"width": 2}}
    return {"x": [x], "y": [y], "mode": "markers", "marker": look, "name": _("Chosen"), "hoverinfo": "skip"}


def bar_chart(
    title: str, names: Sequence[str], values: Sequence[float], colour: str | list[str], x_axis: dict[str, Any]
) -> Chart:
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": values,
        "y": list(range(len(names))),
        "customdata": names,
        "hovertemplate": "%{customdata}: %{x:.3g}<extra></extra>",
        "marker": {"color": colour},
    }
    layout = {"xaxis": x_axis, "yaxis": named_rows(names, showgrid=False)}
    return Chart(title=title, data=[bars], layout=layout, height=100 + 24 * len(names))


def error_bars(scores: Sequence[Score | ScoreView], colour: str) -> dict[str, Any]:
    def reach(end: float | None, mean: float | None) -> float:
        return 0 if end is None or mean is None else abs(end - mean)

    return {
        "array": [reach(score.high, score.mean) for score in scores],
        "arrayminus": [reach(score.low, score.mean) for score in scores],
        "color": colour,
        "thickness": 1.5,
        "width": 0,
    }


def dots_with_intervals(
    title: str, caption: str, x_title: str, rows: Sequence[tuple[str, str, Score | ScoreView]]
) -> Chart:
    """Each row is a label, a colour and a score."""
    traces = [
        {
            "x": [score.mean],
            "y": [row],
            "mode": "markers",
            "marker": {"color": colour, "size": 10},
            "error_x": error_bars([score], colour) | {"thickness": 2},
            "text": [label],
            "hovertemplate": "%{text}: %{x:.3f}<extra></extra>",
        }
        for row, (label, colour, score) in enumerate(rows)
    ]
    layout = {"showlegend": False, "xaxis": axis(x_title), "yaxis": named_rows([each[0] for each in rows])}
    return Chart(title=title, caption=caption, data=traces, layout=layout, height=90 + 32 * len(rows))


def level_guide(y: float) -> dict[str, Any]:
    return {"type": "line", "line": GUIDE, "y0": y, "y1": y, "xref": "paper", "x0": 0, "x1": 1}


def upright_guide(x: float) -> dict[str, Any]:
    return {"type": "line", "line": GUIDE, "x0": x, "x1": x, "yref": "paper", "y0": 0, "y1": 1}


def chance_line(context: Context) -> dict[str, Any]:
    """Layout that draws the score of guessing across a chart whose y is the ranking measure."""
    chance = context.comparison.conclusion.chance if context.comparison.conclusion else None
    if chance is None:
        return {}
    place = {"xref": "paper", "x": 1, "xanchor": "right", "y": chance, "yanchor": "bottom"}
    return {
        "shapes": [level_guide(chance)],
        "annotations": [{"text": _("chance"), "showarrow": False, **place}],
    }


def choose_run(context: Context, run_ids: Sequence[int]) -> Choice:
    return context.choose("run", _("Method"), {str(run_id): context.label(run_id) for run_id in run_ids})


def measure_heading(measure: Measure, places: int = 3) -> Heading:
    return numeric(_(measure.title), places, _(measure.help))


def scores_grid(title: str, measures: Mapping[str, Measure], scores: Mapping[str, Score]) -> Grid:
    """One run's scores with their intervals, and what each means or why it is undefined."""
    rows: list[Row] = []
    for key, measure in measures.items():
        if score := scores.get(key):
            meaning = say(score.undefined) if score.undefined else _(measure.help)
            rows.append([_(measure.title), score_cell(score), Cell(value=meaning, tone="muted")])
    return Grid(
        title=title, headings=header(_("Measure"), numeric(_("Score"), 3), _("What it means")), rows=rows
    )


def method_cell(context: Context, run_id: int) -> Cell:
    return Cell(value=context.label(run_id), colour=context.colour(run_id))


def score_cell(score: Score | None, *, interval: bool = True) -> Cell:
    if score is None or score.mean is None:
        return Cell(value=_("undefined"), tone="muted")
    if not interval or score.low is None or score.high is None:
        return Cell(value=score.mean)
    return Cell(value=score.mean, note=f"{number(score.low, 3)} … {number(score.high, 3)}")


def p_cell(p: float | None) -> Cell:
    return Cell(value=_("< {limit}", limit=0.001) if p is not None and p < 0.001 else p)


def precise_cell(value: float | None, digits: int = 3) -> Cell:
    return Cell(value=value, text="" if value is None else precise(value, digits))
