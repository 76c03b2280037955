from dataclasses import replace

from intan import catalogue
from intan.catalogue.costs import MOST_MONEY, Costs
from intan.catalogue.parameters import Choice, Integer, Number, Parameter
from intan.messages import N_
from intan_app.work.analyses.kind import AnalysisKind
from intan_app.work.costs.display import budget_panels
from intan_app.work.experiments.context import Context

SECONDS_PER_SOLVE = 1.0  # The analysis solves some five hundred problems.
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


def _classifier(context: Context) -> Choice:
    """By default the experiment's best, unless it is too slow to be fitted some hundreds of times."""
    usable = {
        entry.key: entry
        for entry in catalogue.entries("classification")
        if not entry.capabilities & {"baseline", "sequences"}
        and not entry.objection(context.table.profile.shape)
    }
    # A method that takes groups runs a cross-validation of its own in each fit.
    quick = [key for key, entry in usable.items() if not (entry.slow or "groups" in entry.capabilities)]
    ranked = (run.candidate.algorithm for run in context.finished)
    return Choice(
        name="algorithm",
        title=N_("Classifier"),
        help=N_("The method whose accuracy judges each purchase."),
        default=next((key for key in ranked if key in quick), "rms_rule"),
        choices={key: entry.name for key, entry in usable.items()},
    )


KIND = AnalysisKind(
    key="budget",
    title=N_("Which features to buy"),
    description=N_(
        "Give what each measurement costs, and see what every budget buys and how well it classifies."
    ),
    button=N_("Find what to buy"),
    applies=lambda context, run: run is None and context.experiment.task == "classification",
    compute="intan_app.work.costs.jobs:sweep_budgets",
    show=budget_panels,
    parameters=_parameters,
    shown=3,
)
