"""Gorelik and Skripkin's choice of features under a budget, and their decision rule."""

from dataclasses import replace

from intan.catalogue.common import KEEP
from intan.catalogue.costs import MOST_MONEY, Costs
from intan.catalogue.entry import Entry
from intan.catalogue.growth import Growth
from intan.catalogue.parameters import Choice, Number
from intan.messages import N_

CITATION = "Gorelik and Skripkin (1977)"

SELECTOR_PARAMETERS = (
    Number(
        name="budget",
        title=N_("Budget"),
        help=N_("The most that measuring one object may cost. Empty means 30% of the cost of all features."),
        default=None,
        low=0,
        high=MOST_MONEY,
    ),
    Costs(
        name="costs",
        title=N_("Costs"),
        help=N_("What measuring each feature costs. Without costs, each counts as 1."),
        default=None,
    ),
    Choice(
        name="objective",
        title=N_("Objective"),
        help=N_("What makes one set of features better than another."),
        default="maximin",
        choices={
            "maximin": N_("Part the two closest classes"),
            "priors": N_("Part the classes on average"),
            "ratio": N_("Best ratio of separation to spread"),
            "compactness": N_("Tighten the widest class"),
        },
    ),
    Choice(
        name="measure",
        title=N_("Separation of classes"),
        help=N_("Measuring between objects, as the source does, rewards a useless feature if it is cheap."),
        default="mean_gap",
        choices={"mean_gap": N_("Between their means"), "rms": N_("Between their objects")},
    ),
    Choice(
        name="solver",
        title=N_("Solver"),
        help=N_("The penalty method, as in the source, is quicker on large problems but may miss the best."),
        default="exact",
        choices={"exact": N_("Exact"), "penalty": N_("Penalty method")},
    ),
    replace(
        KEEP,
        title=N_("Always buy"),
        help=N_("Features that must be among those bought. They count against the budget."),
    ),
    Choice(
        name="priors",
        title=N_("Class chances"),
        help=N_("How the average over classes is weighted. Empty takes their shares of the table."),
        default=None,
        choices={"equal": N_("Equal")},
    ),
    Number(
        name="floor",
        title=N_("Least separation"),
        help=N_(
            "The squared separation required of any two classes. Empty means none, or half the widest "
            "possible when tightening classes."
        ),
        default=None,
        low=0,
        high=1e9,
    ),
    Number(
        name="ceiling",
        title=N_("Largest spread"),
        help=N_("The squared spread allowed within any class. Empty means no limit."),
        default=None,
        low=0,
        high=1e9,
    ),
    Number(
        name="time_limit",
        title=N_("Time limit, seconds"),
        help=N_("After this long the exact solver gives the best that it has found, and says so."),
        default=10.0,
        low=0.1,
        high=600,
    ),
)

ENTRIES = (
    Entry(
        key="budget",
        task="selection",
        name=N_("Within a budget"),
        estimator="intan.methods.budget.selector:BudgetSelector",
        idea=N_("Buys the features that set the classes furthest apart for the money."),
        wins=N_("Measurements differ in price, or share a fee such as drawing blood."),
        loses=N_("It pays twice for features that repeat one another, and misses those that act together."),
        origin="reconstructed",
        citation=f"{CITATION}; shared fees by Turney (1995)",
        parameters=SELECTOR_PARAMETERS,
        scaling="none",
        capabilities=frozenset({"gaps"}),
        cost=Growth(0.012, 0.00043, rows=0.9, columns=2.0, classes=0.5),
    ),
    Entry(
        key="rms_rule",
        task="classification",
        name=N_("RMS distance rule"),
        estimator="intan.methods.budget.spreads:RMSRule",
        idea=N_("Answers with the class whose objects are nearest on average, skipping an object's gaps."),
        wins=N_("Few rows, many gaps, and classes that are round clumps of about one size."),
        loses=N_("A wide class loses objects to a tight one, even at its own centre."),
        origin="reconstructed",
        simple=True,
        citation=CITATION,
        capabilities=frozenset({"gaps"}),
        cost=Growth(0.012, 0.0017, rows=1.1, columns=0.9, classes=1.2),
    ),
)
