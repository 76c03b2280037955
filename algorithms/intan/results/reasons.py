"""One prediction's pushes as a chart."""

from intan.evaluation.effects.found import Push, Reasons
from intan.i18n import _
from intan.notation import precise
from intan.results import drawing
from intan.results.panels import Chart, colour

MOST_DRAWN = 12


def reasons_chart(found: Reasons) -> Chart:
    shown, rest = found.items[:MOST_DRAWN], found.items[MOST_DRAWN:]
    shown += [Push(None, None, sum(each.push for each in rest))] if rest else []
    trace = {
        "type": "bar",
        "orientation": "h",
        "x": [each.push for each in shown],
        "y": list(range(len(shown))),
        "marker": {"color": [colour(4 if each.push > 0 else 0) for each in shown]},
        "hovertemplate": "%{x:+.3g}<extra></extra>",
    }
    of_class = _("Change in the probability of {name:q}", name=found.towards)
    layout = {
        "xaxis": drawing.axis(of_class if found.towards else _("Change in the predicted value")),
        "yaxis": drawing.named_rows(list(map(_label, shown))),
        "shapes": [drawing.upright_guide(0)],
    }
    caption = _(
        "The bars lead from {usual}, the mean answer for a sample of training rows, to {answer} for this "
        "one. They show how the model reasons, not what causes the outcome.",
        usual=precise(found.usual, 3),
        answer=precise(found.answer, 3),
    )
    title = _("What pushed the answer up and down")
    return Chart(title=title, caption=caption, data=[trace], layout=layout, height=100 + 28 * len(shown))


def _label(push: Push) -> str:
    if push.column is None:
        return _("All other columns")
    value = precise(push.value, 4) if isinstance(push.value, float) else push.value or _("(missing)")
    return f"{push.column} = {value}"
