"""A linear rule as a formula in the table's units and as a plot, with the rules that came next."""

from typing import Any

import numpy as np

from intan.arrays import Floats, Ints
from intan.i18n import _, say
from intan.messages import VERBATIM
from intan.methods.explanations import LinearRule, Measured
from intan.methods.maps import Axis, Map, thinned
from intan.notation import precise
from intan.results import drawing
from intan.results.maps import map_chart
from intan.results.panels import HATCHED, Cell, Chart, Grid, Note, Panel, header, numeric
from intan.results.run_context import RunContext

MOST_ON_ONE_LINE = 3
MOST_IN_FORMULA = 30
MOST_LISTED = 300
MOST_PLOTTED_CELLS = 5_000_000


def build(context: RunContext) -> list[Panel]:
    by_pair: dict[str, list[LinearRule]] = {}
    for rule in context.explained(LinearRule):
        by_pair.setdefault(f"{rule.above}-{rule.below}", []).append(rule)
    options = {key: _pair(context, rules[0]) for key, rules in by_pair.items()}
    choice = context.comparison.choose("classes", _("Classes"), options)
    rules = by_pair[choice.value]
    rule = next(rule for rule in rules if not rule.runner_up)
    panels: list[Panel] = [Note(text=_formula(context, rule), tone="formula")]
    if len(by_pair) > 1:
        panels = [choice, Note(text=_("Each pair of classes has its own rule, and the rules vote.")), *panels]
    panels += _plot(context, rule)
    if len(rule.terms) > MOST_IN_FORMULA:
        panels.append(_weights(context, rule))
    return [*panels, _measures(context, rules)] if rule.measures else panels


def _pair(context: RunContext, rule: LinearRule) -> str:
    return _(
        "{one} against {other}", one=context.label_name(rule.above), other=context.label_name(rule.below)
    )


def _term(context: RunContext, factors: list[int]) -> str:
    names = context.term_names
    return " × ".join(f"[{names[each]}]" if context.is_indicator(each) else names[each] for each in factors)


def _digits(context: RunContext, rule: LinearRule) -> int:
    return context.digits(*{term for factors in rule.terms for term in factors}) if rule.terms else 6


def _formula(context: RunContext, rule: LinearRule) -> str:
    digits = _digits(context, rule)
    parts = [
        f"{'−' if weight < 0 else '+'} {'' if abs(weight) == 1 else precise(abs(weight), digits) + ' × '}"
        + _term(context, factors)
        for factors, weight in zip(rule.terms[:MOST_IN_FORMULA], rule.weights, strict=False)
    ]
    joint = " " if len(parts) <= MOST_ON_ONE_LINE else "\n   "
    total = joint.join(parts).removeprefix("+ ") if len(rule.terms) == len(parts) else _("the weighted sum")
    text = _(
        "If {total} > {threshold}, answer {above:q}; otherwise {below:q}.",
        total=total if joint == " " or len(parts) < len(rule.terms) else f"{total}\n ",
        threshold=precise(rule.threshold, digits),
        above=context.label_name(rule.above),
        below=context.label_name(rule.below),
    )
    if any(context.is_indicator(each) for factors in rule.terms for each in factors):
        return "\n".join([text, _("A statement in square brackets counts as 1 if it holds, and 0 if not.")])
    return text


def _plot(context: RunContext, rule: LinearRule) -> list[Chart]:
    members = np.flatnonzero(np.isin(context.labels, (rule.above, rule.below)))
    limit = min(2000, max(MOST_PLOTTED_CELLS // len(rule.terms), 10))
    rows = members[thinned(context.labels[members], limit)]
    values = np.array(
        [np.prod([context.term_values(each, rows) for each in term], axis=0) for term in rule.terms]
    )
    whole = ~np.isnan(values).any(axis=0)
    if not whole.any():
        return []
    rows, values = rows[whole], values[:, whole]
    caption = _("The rule was fitted on these very objects, so it errs more often on new ones.")
    if len(rows) < len(members):
        left_out = _(
            "Rows shown: {shown} of {total}. Those with gaps are left out.",
            shown=len(rows),
            total=len(members),
        )
        caption = f"{caption} {left_out}"
    draw = _plane if len(rule.terms) == 2 and all(rule.weights) else _sums
    return [draw(context, rule, rows, values, caption)]


def _plane(context: RunContext, rule: LinearRule, rows: Ints, values: Floats, caption: str) -> Chart:
    x_axis, y_axis = (Axis(VERBATIM(text=_term(context, factors))) for factors in rule.terms)
    chart = map_chart(
        Map("features", rows.tolist(), values[0].tolist(), values[1].tolist(), x_axis, y_axis, len(rows)),
        context.table,
        title=_("The rule as a line"),
        labels=context.labels[rows].tolist(),
        names={label: context.label_name(label) for label in (rule.above, rule.below)},
        caption=caption,
    )
    margins = 0.05 * np.where(np.ptp(values, axis=1) > 0, np.ptp(values, axis=1), 1)
    across, up = np.column_stack([values.min(axis=1) - margins, values.max(axis=1) + margins])
    border = (rule.threshold - rule.weights[0] * across) / rule.weights[1]
    line = {"x": across.tolist(), "y": border.tolist(), "mode": "lines", "line": {"color": "var(--text)"}}
    chart.data.append(line | {"showlegend": False, "hoverinfo": "skip"})
    chart.layout["xaxis"]["range"], chart.layout["yaxis"]["range"] = across.tolist(), up.tolist()
    return chart


def _sums(context: RunContext, rule: LinearRule, rows: Ints, values: Floats, caption: str) -> Chart:
    sums = np.array(rule.weights) @ values
    width = (np.ptp(np.append(sums, rule.threshold)) or 1) / 30
    # Bins end at the threshold, so that none holds objects from both sides.
    bins = {"size": width, "start": rule.threshold - 31 * width}
    traces: list[dict[str, Any]] = [
        {
            "type": "histogram",
            "x": sums[context.labels[rows] == label].tolist(),
            "xbins": bins,
            "name": context.label_name(label),
            "marker": {"color": context.label_colour(label), "pattern": pattern},
        }
        for label, pattern in ((rule.above, {}), (rule.below, HATCHED))
    ]
    layout = {
        "barmode": "stack",
        "bargap": 0.05,
        "xaxis": drawing.axis(_("Weighted sum")),
        "yaxis": drawing.axis(_("Objects")),
        "shapes": [drawing.upright_guide(rule.threshold) | {"line": {"color": "var(--text)"}}],
    }
    return Chart(title=_("The weighted sum and its threshold"), caption=caption, data=traces, layout=layout)


def _weights(context: RunContext, rule: LinearRule) -> Grid:
    listed = list(zip(rule.terms[:MOST_LISTED], rule.weights, strict=False))
    digits = _digits(context, rule)
    return Grid(
        title=_("The terms of the sum"),
        caption=_(
            "Listed: {shown} of {total}. The API gives them all.", shown=len(listed), total=len(rule.terms)
        ),
        headings=header(_("Term"), numeric(_("Weight"))),
        rows=[[_term(context, factors), precise(weight, digits)] for factors, weight in listed],
    )


def _measures(context: RunContext, rules: list[LinearRule]) -> Grid:
    def described(rule: LinearRule) -> Cell:
        if len(rules) == 1:
            return Cell(value=_pair(context, rule))
        terms = ", ".join(_term(context, factors) for factors in rule.terms)
        return Cell(value=terms, note="" if rule.runner_up else _("in use"))

    return Grid(
        title=_("The best rules found") if len(rules) > 1 else _("How well the rule fits"),
        caption=_("Measured on the training rows, so these figures flatter."),
        headings=header(
            _("Terms") if len(rules) > 1 else _("Classes"),
            *(numeric(say(each.title), help=say(each.help)) for each in rules[0].measures),
        ),
        rows=[[described(rule), *map(_measured, rule.measures)] for rule in rules],
    )


def _measured(measured: Measured) -> float | str:
    if isinstance(measured.value, bool):
        return _("Yes") if measured.value else _("No")
    if isinstance(measured.value, int):
        return measured.value
    return "∞" if measured.value is None else precise(measured.value, digits=4)
