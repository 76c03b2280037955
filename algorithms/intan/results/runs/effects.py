"""The Effects tab of a run: which columns its answers lean on, and which way."""

import math
from collections.abc import Iterator
from typing import Any, Literal

from intan.evaluation.effects.found import Coefficient, Dependence, Effect, Effects, Linear
from intan.evaluation.results import Score
from intan.i18n import _
from intan.messages import N_
from intan.notation import number, precise
from intan.plain import typed
from intan.results import drawing
from intan.results.analyses import analysis_panels
from intan.results.context import API_PREFIX, Context
from intan.results.panels import (
    NEUTRAL,
    Cell,
    Chart,
    Grid,
    Heading,
    Link,
    Note,
    Offer,
    Panel,
    Row,
    colour,
    header,
    numeric,
)
from intan.results.papers import SHOWN_WHOLE, paper_links
from intan.results.run_context import RunContext
from intan.results.snapshot import Analysis, Run
from intan.results.views import AnalysisKind, Tab

Part = Literal["importance", "coefficients"]
MOST_DRAWN = 20
MOST_IN_FOREST = 40
WAYS = {"up": N_("raises"), "down": N_("lowers"), "mixed": N_("both ways")}
ARROWS = {"up": "triangle-up", "down": "triangle-down", "mixed": "diamond", None: "circle"}


def _show(context: Context, analysis: Analysis) -> list[Panel]:
    found, path = typed(Effects, analysis.results[0]), f"{API_PREFIX}/runs/{analysis.run_id}/effects"
    warning = _(
        "This shows what the model leans on, not what causes the outcome: changing a value may change "
        "nothing."
    )
    panels: list[Panel] = [Note(text=warning), _importance_chart(context, found)]
    if found.linear and found.linear.terms:
        panels += [_forest(context, found, found.linear), coefficient_grid(context, found, found.linear)]
        panels += paper_links(path, {"part": "coefficients"})
    panels += [
        _curve(context, found, each.column, each.dependence) for each in found.items if each.dependence
    ]
    panels += [importance_grid(context, found), *paper_links(path, {"part": "importance"})]
    return [*panels, Note(text=_("For the methods section: {text}", text=" ".join(paragraph(found))))]


def paragraph(found: Effects) -> Iterator[str]:
    yield _(
        "A column's importance is the rise in squared error on held-out rows (n = {rows}) when it is "
        "shuffled, as a share of the target's variance. Columns correlated at 0.8 or more were shuffled "
        "together.",
        rows=found.rows,
    )
    if found.screened:
        yield _("Only the leading columns of each fold were shuffled; they were chosen on its training rows.")
    if found.linear:
        yield _how_fitted(found.linear)


def _how_fitted(linear: Linear) -> str:
    if linear.fit == "selected":
        return _(
            "The coefficients are the model's own. They have no intervals, which are not valid after "
            "selection."
        )
    if linear.fit == "penalised":
        return _(
            "The coefficients are the model's own. They have no intervals, which are valid only for a plain "
            "regression: no penalty, no redundant columns, and several objects for each term."
        )
    plain = _(
        "The coefficients and their 95% intervals come from a regression on all columns together, without a "
        "penalty, on the rows with no missing number (n = {rows}).",
        rows=linear.rows,
    )
    return " ".join([plain, *[_("The intervals allow for rows that belong together.")] * linear.clustered])


def _answer(context: Context, found: Effects) -> str:
    if len(found.outputs) == 1:
        return _("Probability of {name:q}", name=found.outputs[0])
    return _("Probability") if found.outputs else context.profile.target or ""


def _subject(context: Context, found: Effects) -> str | None:
    return found.outputs[0] if len(found.outputs) == 1 else context.profile.target


def _label(effect: Effect) -> str:
    return _("{name}, with its twins", name=effect.column) if effect.twins else effect.column


def _importance_chart(context: Context, found: Effects) -> Chart:
    shown, traces = found.items[:MOST_DRAWN], []
    for way, symbol in ARROWS.items():
        if rows := [row for row, each in enumerate(shown) if each.direction == way]:
            scores = [Score(**vars(shown[row].importance)) for row in rows]
            ink = {"up": colour(4), "down": colour(0), "mixed": colour(2), None: NEUTRAL}[way]
            traces.append(
                {
                    "x": [each.mean for each in scores],
                    "y": rows,
                    "text": [shown[row].column for row in rows],
                    "name": _(WAYS[way]) if way else _("no direction"),
                    "mode": "markers",
                    "marker": {"color": ink, "symbol": symbol, "size": 11},
                    "error_x": drawing.error_bars(scores, ink),
                    "hovertemplate": "%{text}: %{x:.3f}<extra></extra>",
                }
            )
    captions = [_("How much worse the held-out answers get when a column is shuffled.")]
    if len(found.outputs) < 2:
        captions.append(_("An arrow shows which way a higher value moves the answer."))
    if twinned := [row for row, each in enumerate(shown) if each.twins]:
        captions.append(_("Twins are strongly correlated columns, which are shuffled together."))
        alone = {
            "x": [shown[row].alone.mean for row in twinned],
            "y": twinned,
            "name": _("without its twins"),
        }
        ring = {"symbol": "circle-open", "color": "var(--text)", "size": 9}
        traces.append(alone | {"mode": "markers", "marker": ring, "hovertemplate": "%{x:.3f}<extra></extra>"})
    layout = {
        "xaxis": drawing.axis(_("Importance, with its 95% interval")),
        "yaxis": drawing.named_rows(list(map(_label, shown))),
        "shapes": [drawing.upright_guide(0)],
        "showlegend": any(each.direction or each.twins for each in shown),
    }
    return Chart(
        title=_("Which columns matter for {name:q}", name=_subject(context, found)),
        caption=" ".join(captions),
        data=traces,
        layout=layout,
        height=130 + 24 * len(shown),
    )


def importance_grid(context: Context, found: Effects) -> Grid:
    twinned = any(each.twins for each in found.items)
    twins_help = _("Columns so correlated with it that the model could use them instead.")
    figures = (_("Importance"), _("95% from"), _("95% to"))
    rows: list[Row] = [
        [
            each.column,
            *vars(each.importance).values(),
            _(WAYS[each.direction]) if each.direction else None,
            *((", ".join(each.twins), each.alone.mean) if twinned else ()),
        ]
        for each in found.items
    ]
    return Grid(
        title=_("Importance"),
        caption=next(paragraph(found)),
        headings=header(
            _("Column"),
            *(numeric(text, 3) for text in figures),
            Heading(text=_("A higher value"), help=_answer(context, found)),
            *[
                Heading(text=_("Twins"), help=twins_help),
                numeric(_("Shuffled alone"), 3),
            ]
            * twinned,
        ),
        rows=rows,
        scroll_after=SHOWN_WHOLE,
    )


def _curve(context: Context, found: Effects, column: str, curve: Dependence) -> Chart:
    named, classes = isinstance(curve.values[0], str), list(context.profile.classes)
    places = list(range(len(curve.values))) if named else curve.values
    traces = [
        {
            "x": places,
            "y": answers,
            "name": name,
            "mode": "markers" if named else "lines+markers",
            "marker": {
                "color": colour(classes.index(name) if name in classes else 0),
                "size": 10 if named else 5,
            },
        }
        for name, answers in zip(found.outputs or [""], curve.answers, strict=True)
    ]
    # All curves share one scale, or a trifling effect would look as steep as a strong one.
    every = [y for each in found.items if each.dependence for own in each.dependence.answers for y in own]
    margin = (max(every) - min(every)) / 12 or 0.01
    ticks = {"tickvals": places, "ticktext": [drawing.shortened(str(each), 24) for each in curve.values]}
    layout = {
        "xaxis": drawing.axis(column, **(ticks | {"range": [-0.5, len(places) - 0.5]} if named else {})),
        "yaxis": drawing.axis(_answer(context, found), range=[min(every) - margin, max(every) + margin]),
    }
    caption = _("The mean answer if every row had this value.")
    title = _("Partial dependence on {name:q}", name=column)
    return Chart(title=title, caption=caption, data=traces, layout=layout, height=260, half=True)


def _term(term: Coefficient) -> str:
    if term.level is None:
        return _("{name}, per unit", name=term.column)
    return _(
        "{name}: {level} against {reference}",
        name=term.column,
        level=term.level or _("(missing)"),
        reference=term.reference,
    )


def _figures(linear: Linear, term: Coefficient) -> list[float | None]:
    """A ratio past the range of floats, as of a column in tiny units, is left out."""
    return [
        each if each is None or not linear.odds else math.exp(each) if abs(each) < 700 else None
        for each in (term.estimate, term.low, term.high)
    ]


def _titles(context: Context, found: Effects, linear: Linear) -> tuple[str, str]:
    name = _subject(context, found)
    if linear.odds:
        return _("Odds ratios for {name:q}", name=name), _("Odds ratio")
    return _("Coefficients for {name:q}", name=name), _("Coefficient")


def _written(linear: Linear, value: float | None, places: int) -> str:
    usual = value is not None and linear.odds and 0.01 < value < 1000
    return number(value, places) if usual or value is None else precise(value, places + 1)


def _ratio_axis(scores: list[Score]) -> dict[str, Any]:
    """Plotly would crowd a few decades with small labels."""
    ends = [end for each in scores for end in (each.mean, each.low, each.high) if end] + [1.0]
    if not 5 < max(ends) / min(ends) < 1000:
        return {"type": "log", "minorloglabels": "complete"}
    ticks = [digit * 10.0**power for power in range(-3, 3) for digit in (1, 2, 5)]
    return {"type": "log", "tickvals": ticks, "ticktext": list(map(precise, ticks))}


def _forest(context: Context, found: Effects, linear: Linear) -> Chart:
    terms = [each for each in linear.terms if each.estimate is not None][:MOST_IN_FOREST]
    title, unit = _titles(context, found, linear)
    scores = [Score(mean, low, high) for mean, low, high in (_figures(linear, each) for each in terms)]
    written = [[_written(linear, each, 2) for each in _figures(linear, term)] for term in terms]
    figures = [f"{mean} [{low}; {high}]" if linear.fit == "plain" else mean for mean, low, high in written]
    trace = {
        "x": [each.mean for each in scores],
        "y": list(range(len(terms))),
        "text": list(map(_term, terms)),
        "mode": "markers",
        "marker": {"color": colour(0), "symbol": "square", "size": 8},
        "error_x": drawing.error_bars(scores, colour(0)),
        "hovertemplate": "%{text}: %{x:.4g}<extra></extra>",
    }
    layout = {
        "xaxis": drawing.axis(unit, **(_ratio_axis(scores) if linear.odds else {})),
        "yaxis": drawing.named_rows(list(map(_term, terms))),
        "yaxis2": drawing.named_rows(figures) | {"side": "right", "overlaying": "y", "matches": "y"},
        "shapes": [drawing.upright_guide(1 if linear.odds else 0)],
        "showlegend": False,
    }
    caption = _how_fitted(linear)
    if len(terms) < len(linear.terms):
        caption += " " + _("Rows shown: {shown} of {total}.", shown=len(terms), total=len(linear.terms))
    return Chart(
        title=_("Forest plot. {title}", title=title),
        caption=caption,
        data=[trace, {"yaxis": "y2"}],  # An axis is drawn only if a trace names it.
        layout=layout,
        height=100 + 22 * len(terms),
    )


def coefficient_grid(context: Context, found: Effects, linear: Linear) -> Grid:
    title, unit = _titles(context, found, linear)
    headings = [unit, _("95% from"), _("95% to")] if linear.fit == "plain" else [unit]

    def cell(value: float | None) -> Cell:
        return Cell(value=value, text=_written(linear, value, 3))

    return Grid(
        title=title,
        caption=_how_fitted(linear),
        headings=header(_("Column"), *(numeric(text) for text in headings)),
        rows=[[_term(each), *map(cell, _figures(linear, each)[: len(headings)])] for each in linear.terms],
        scroll_after=SHOWN_WHOLE,
    )


def _applies(context: Context, run: Run | None) -> bool:
    if run is None or "sequences" in run.candidate.entry.capabilities:
        return False
    return context.task.no_model(run.candidate) is None


def _build(context: RunContext) -> list[Panel]:
    """The result is the same each time, so it is offered only once. A link leads to odds ratios."""
    panels = analysis_panels(context.comparison, KIND.key, context.run)
    done, label = any(isinstance(each, Chart) for each in panels), context.comparison.label
    with_odds = [
        Link(text=_("Odds ratios: {method}", method=label(run.id)), path=f"/runs/{run.id}?tab=effects")
        for run in context.comparison.finished
        if "likelihood" in run.candidate.entry.capabilities and len(context.comparison.profile.classes) == 2
    ]
    others = [] if "likelihood" in context.run.candidate.entry.capabilities else with_odds[:1]
    return [*(each for each in panels if not (done and isinstance(each, Offer))), *others]


KIND = AnalysisKind(
    key="effects",
    title=N_("Which columns matter, and which way?"),
    description=N_(
        "Fits the method again on each fold and shuffles one column at a time. A linear model also gets a "
        "forest plot. The report then shows the result."
    ),
    button=N_("Compute the effects"),
    applies=_applies,
    compute="intan.tasks.effects:compute",
    show=_show,
)
TAB = Tab[RunContext](
    "effects",
    N_("Effects"),
    _build,
    lambda context: not context.run.is_baseline and _applies(context.comparison, context.run),
)
