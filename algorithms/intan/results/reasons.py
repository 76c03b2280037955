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
    pushes, title = [each.push for each in shown], _("What pushed the answer up and down")
    of_class = _("Change in the probability of {name:q}", name=found.towards)
    answer = of_class if found.towards else _("Change in the predicted value")
    colours = [colour(4 if push > 0 else 0) for push in pushes]
    chart = drawing.bar_chart(title, list(map(_label, shown)), pushes, colours, drawing.axis(answer))
    chart.layout["shapes"] = [drawing.upright_guide(0)]
    chart.caption = _(
        "The bars lead from {usual}, the mean answer for a sample of training rows, to {answer} for this "
        "one. They show how the model reasons, not what causes the outcome.",
        usual=precise(found.usual, 3),
        answer=precise(found.answer, 3),
    )
    return chart


def _label(push: Push) -> str:
    if push.column is None:
        return _("All other columns")
    value = precise(push.value, 4) if isinstance(push.value, float) else push.value or _("(missing)")
    return f"{push.column} = {value}"
