"""Linear rules that a person can read."""

from intan.catalogue.entry import Entry
from intan.catalogue.growth import Growth
from intan.catalogue.parameters import Choice, Switch
from intan.messages import N_

THRESHOLD = Choice(
    name="threshold",
    title=N_("Threshold"),
    help=N_("Where the weighted sum is cut. The best cut fits the training rows closest."),
    default="interval",
    choices={
        "interval": N_("The best cut by the interval criterion"),
        "mean": N_("The mean of all rows"),
        "midpoint": N_("Halfway between the class means"),
    },
)

ENTRIES = (
    Entry(
        key="fisher_ldf",
        task="classification",
        name=N_("Fisher's discriminant"),
        estimator="intan.methods.half_planes.classifiers:FisherDiscriminant",
        idea=N_("Cuts the weighted sum of all features on which the classes stand furthest apart."),
        wins=N_("Many more objects than features, when you want a formula in your own units."),
        loses=N_("Curved borders, or about as many features as objects."),
        origin="published",
        simple=True,
        citation="Fisher (1936); thresholds by Ignatyev et al. (2017)",
        parameters=(THRESHOLD,),
        search_space={"threshold": tuple(THRESHOLD.choices)},
        scaling="none",
        cost=Growth(0.01, 0.0045, rows=0.6, columns=0.7, classes=2.0),
    ),
    Entry(
        key="half_plane",
        task="classification",
        name=N_("Half-plane"),
        estimator="intan.methods.half_planes.classifiers:HalfPlane",
        idea=N_("Finds the two features, or products of features, that a straight line parts best."),
        wins=N_("You need a rule that fits on one line and one plot."),
        loses=N_("The signal is spread over many features."),
        origin="reconstructed",
        simple=True,
        citation="Ignatyev et al. (2017)",
        parameters=(
            THRESHOLD,
            Switch(
                name="products",
                title=N_("Try products"),
                help=N_("Lets the product of two features serve as one."),
                default=True,
            ),
            Switch(
                name="squares",
                title=N_("Try squares"),
                help=N_("Lets the square of a feature serve as one."),
                default=False,
            ),
        ),
        search_space={"threshold": tuple(THRESHOLD.choices), "products": (False, True)},
        scaling="none",
        cost=Growth(0.016, 0.046, rows=0.5, columns=0.9, classes=2.0),
    ),
)
