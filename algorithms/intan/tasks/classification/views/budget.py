"""What each budget buys: the advice in words, two curves, and the purchases at each step."""

from dataclasses import replace
from itertools import groupby
from typing import Any

from intan import catalogue
from intan.catalogue.costs import MOST_MONEY, Costs
from intan.catalogue.growth import Size
from intan.catalogue.parameters import Choice, Integer, Number, Parameter
from intan.evaluation.results import Score
from intan.i18n import _, say
from intan.messages import N_
from intan.plain import typed
from intan.results import drawing
from intan.results.context import Context
from intan.results.panels import Cell, Chart, Grid, Note, Panel, Row, colour, header, numeric
from intan.results.snapshot import Analysis
from intan.results.views import AnalysisKind
from intan.tasks.classification.findings import BudgetAnswer, BudgetStep
from intan.tasks.classification.task import MEASURES

MOST_NAMED = 40
SECONDS_PER_SOLVE = 1.0  # The analysis solves some five hundred knapsacks.
STEPS = Integer(
    name="steps",
    title=N_("Budgets to try"),
    help=N_("They are evenly spaced, from the cheapest feature up."),
    default=20,
    low=2,
    high=100,
)
UP_TO = Number(
    name="up_to",
    title=N_("Largest budget"),
    help=N_("Where the budgets tried end. Empty means the cost of all features."),
    default=None,
    optional=True,
    low=0,
    high=MOST_MONEY,
)


def _parameters(context: Context) -> list[Parameter]:
    """The selector's own, and how to sweep and judge it."""
    own = {parameter.name: parameter for parameter in catalogue.get("budget").parameters}
    table, costs = context.table, own.pop("costs")
    assert isinstance(costs, Costs)
    return [
        replace(costs, features=[table.columns[at].name for at in table.having("feature")]),
        replace(own.pop("budget"), title=N_("Your budget"), help=N_("What you can spend on one object.")),
        _classifier(context),
        STEPS,
        UP_TO,
        *{**own, "time_limit": replace(own["time_limit"], default=SECONDS_PER_SOLVE)}.values(),
    ]


TYPICAL, QUICK_SECONDS = Size(rows=300, columns=10, classes=2), 0.05


def _classifier(context: Context) -> Choice:
    """By default the experiment's best, unless it is too slow to be fitted some hundreds of times."""
    usable = {
        entry.key: entry
        for entry in catalogue.entries("classification")
        if not entry.capabilities & {"baseline", "sequences"} and not entry.objection(context.profile.shape)
    }
    quick = [key for key, entry in usable.items() if entry.cost(TYPICAL) < QUICK_SECONDS]
    ranked = (run.candidate.algorithm for run in context.finished)
    return Choice(
        name="algorithm",
        title=N_("Classifier"),
        help=N_("The method whose accuracy judges each purchase."),
        default=next((key for key in ranked if key in quick), "rms_rule"),
        choices={key: entry.name for key, entry in usable.items()},
    )


def budget_panels(context: Context, analysis: Analysis) -> list[Panel]:
    answer: BudgetAnswer = typed(BudgetAnswer, analysis.results[0])
    asked = analysis.params["budget"]
    return [
        Note(text=" ".join(_advice(answer, asked, analysis.params["algorithm"]))),
        *(Note(text=say(notice), tone="warning") for notice in answer.notices),
        _accuracy_chart(answer, asked, analysis.params["algorithm"]),
        _criterion_chart(answer, asked, lower_is_better=analysis.params["objective"] == "compactness"),
        _purchases(answer, asked),
    ]


def _advice(answer: BudgetAnswer, asked: float | None, algorithm: str) -> list[str]:
    sentences = []
    for step in answer.steps:
        if step.budget == asked:
            buy = _("With a budget of {budget}, buy {features:q}, at a cost of {cost}.", **vars(step))
            sentences += [buy, _expectation(step.balanced_accuracy), *_cheaper(answer, step)]
    everything = _(
        "All the features together cost {cost} and give a balanced accuracy of {mean:%}; guessing gives "
        "{chance:%}.",
        cost=answer.total_cost,
        mean=answer.with_everything.mean,
        chance=answer.chance,
    )
    return [*sentences, everything, _("Classifier: {method}.", method=catalogue.get(algorithm).title)]


def _cheaper(answer: BudgetAnswer, asked: BudgetStep) -> list[str]:
    """The cheapest purchase whose score lies within the interval of the one asked about."""
    least = asked.balanced_accuracy.low
    for step in answer.steps:
        mean = step.balanced_accuracy.mean
        if least is not None and mean is not None and mean >= least and step.cost < asked.cost:
            text = N_("For only {cost}, {features:q} gives {mean:%}, within that interval.")
            return [_(text, mean=mean, **vars(step))]
    return []


def _expectation(score: Score) -> str:
    if score.low is None:
        return _("On held-out objects the balanced accuracy was {mean:%}.", mean=score.mean)
    return _(
        "On new objects, expect a balanced accuracy of {mean:%} (from {low:%} to {high:%}).", **vars(score)
    )


def _accuracy_chart(answer: BudgetAnswer, asked: float | None, algorithm: str) -> Chart:
    scores = [step.balanced_accuracy for step in answer.steps]
    line = _line(answer, [score.mean for score in scores])
    band = {
        "x": line["x"] + line["x"][::-1],
        "y": [score.high for score in scores] + [score.low for score in reversed(scores)],
        "mode": "none",
        "fill": "toself",
        "fillcolor": "rgba(0, 114, 178, 0.16)",
        "hoverinfo": "skip",
    }
    layout = _layout(_(MEASURES["balanced_accuracy"].title), asked)
    layout["shapes"].append(_labelled(drawing.level_guide(answer.chance), _("chance"), "middle"))
    caption = _(
        "Classifier: {method}. Features are bought anew in every training fold. A band is the 95% interval.",
        method=say(catalogue.get(algorithm).title),
    )
    return Chart(
        title=_("Accuracy against budget"), caption=caption, data=[band, line], layout=layout, half=True
    )


def _criterion_chart(answer: BudgetAnswer, asked: float | None, *, lower_is_better: bool) -> Chart:
    caption = (
        _("The squared spread of the widest class. Lower is better.")
        if lower_is_better
        else _("How far apart the classes stand. It counts repeated features twice, so trust the accuracy.")
    )
    data = [_line(answer, [step.criterion for step in answer.steps])]
    layout = _layout(_("Criterion"), asked)
    return Chart(title=_("Criterion against budget"), caption=caption, data=data, layout=layout, half=True)


def _line(answer: BudgetAnswer, values: list[float | None]) -> dict[str, Any]:
    return drawing.line([step.budget for step in answer.steps], values, colour(0), marked=True)


def _layout(y_title: str, asked: float | None) -> dict[str, Any]:
    marks = [] if asked is None else [_labelled(drawing.upright_guide(asked), _("your budget"), "end")]
    return {
        "showlegend": False,
        "xaxis": drawing.axis(_("Budget")),
        "yaxis": drawing.axis(y_title),
        "shapes": marks,
    }


def _labelled(guide: dict[str, Any], text: str, at: str) -> dict[str, Any]:
    label = {"text": text, "textposition": at, "textangle": 0, "yanchor": "bottom", "font": {"size": 11}}
    return guide | {"label": label}


def _purchases(answer: BudgetAnswer, asked: float | None) -> Grid:
    """A budget that buys and scores just what the one before it did adds no row."""
    alike = groupby(answer.steps, lambda step: (step.features, step.accuracy, step.budget == asked))
    balanced, plain = MEASURES["balanced_accuracy"], MEASURES["accuracy"]
    return Grid(
        title=_("What to buy"),
        caption=_("The most telling features come first. A larger budget may drop one to afford a better."),
        headings=header(
            numeric(_("Budget")),
            _("Features"),
            numeric(_("Cost"), 2),
            drawing.measure_heading(balanced),
            drawing.measure_heading(plain),
            numeric(_("Criterion"), 3),
        ),
        rows=[_row(next(steps), asked) for _key, steps in alike],
    )


def _row(step: BudgetStep, asked: float | None) -> Row:
    unnamed = len(step.features) - MOST_NAMED
    more = _("and {count} more", count=unnamed) if unnamed > 0 else ""
    return [
        Cell(value=step.budget, tone="good", note=_("yours")) if step.budget == asked else step.budget,
        Cell(value=", ".join(step.features[:MOST_NAMED]), note=more),
        step.cost,
        drawing.score_cell(step.balanced_accuracy),
        step.accuracy.mean,
        Cell(value=step.criterion, note="" if step.proven else _("not proven best")),
    ]


KIND = AnalysisKind(
    key="budget",
    title=N_("Which features to buy"),
    description=N_(
        "Give what each measurement costs, and see what every budget buys and how well it classifies."
    ),
    button=N_("Find what to buy"),
    compute="intan.tasks.classification.budgets:sweep_budgets",
    show=budget_panels,
    parameters=_parameters,
    shown=3,
)
