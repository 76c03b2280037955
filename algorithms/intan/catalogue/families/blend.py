"""Auto, the default, and the boosting that is one of its members."""

from intan.catalogue.entry import Entry
from intan.catalogue.growth import Growth, both
from intan.catalogue.parameters import Integer, Number
from intan.messages import N_

ENTRIES = (
    Entry(
        key="auto",
        task="classification",
        name=N_("Auto"),
        estimator="intan.methods.blend.classifier:AutoClassifier",
        idea=N_(
            "Blends trees, kernels, linear models and FRiS by how well they predict unseen rows together."
        ),
        wins=N_("You want the best answers and honest probabilities, and do not know which method suits."),
        loses=N_(
            "You need a rule that a person can read. On a few dozen rows one simple method may do as well."
        ),
        origin="own",
        citation="IntAn, after Wolpert (1992) and Breiman (1996)",
        scaling="none",
        standardises=True,
        capabilities=frozenset({"probabilities", "calibrated", "groups", "splits"}),
        advice=lambda meta: N_("IntAn's own blend of many methods, and usually the most accurate."),
        cost=both(
            Growth(0.3, 0.1, columns=0.45, classes=1.0, most_rows=2500),
            Growth(0, 0.11, columns=0.15, classes=0.2, most_rows=300_000),
        ),
    ),
    Entry(
        key="boosting",
        task="classification",
        name=N_("Boosting with early stopping"),
        estimator="intan.methods.blend.classifier:BoostingClassifier",
        idea=N_("Adds small decision trees one by one, for as long as they help on held-out rows."),
        wins=N_("Thousands of rows with thresholds and interactions."),
        loses=N_("A few dozen rows, or thousands of features."),
        origin="published",
        citation="Friedman (2001, 2002); Newton steps after Chen and Guestrin (2016)",
        parameters=(
            Integer(
                name="max_depth",
                title=N_("Depth"),
                help=N_("How many features may act together. Empty takes 4 to 8, by the number of rows."),
                default=None,
                low=1,
                high=10,
            ),
            Number(
                name="learning_rate",
                title=N_("Learning rate"),
                help=N_("How much of each tree's correction is taken. Empty sets it by the table's shape."),
                default=None,
                low=0.001,
                high=1,
            ),
            Integer(
                name="max_iter",
                title=N_("Most trees"),
                help=N_("It stops earlier once more trees no longer help."),
                default=500,
                low=1,
                high=5000,
            ),
        ),
        search_space={"max_depth": (2, 4, 7)},
        scaling="none",
        capabilities=frozenset({"probabilities", "calibrated", "groups", "splits"}),
        advice=lambda meta: (
            N_("The usual winner on large tables.") if meta.rows >= 1000 and not meta.wide else None
        ),
        cost=Growth(0.06, 0.01, rows=1.2, columns=0.4, classes=1.25, most_rows=300_000),
    ),
)
