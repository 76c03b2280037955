"""Parameters that several methods share."""

from dataclasses import replace

from intan.catalogue.parameters import Choice, Features, Integer, Number
from intan.messages import N_

METRIC = Choice(
    name="metric",
    title=N_("Distance"),
    help=N_("How the difference between two objects is measured."),
    default="euclidean",
    choices={
        "euclidean": N_("Euclidean"),
        "manhattan": N_("Manhattan"),
        "chebyshev": N_("Chebyshev"),
        "minkowski": N_("Minkowski"),
        "hamming": N_("Hamming"),
        "mahalanobis": N_("Mahalanobis"),
        "cosine": N_("Cosine"),
    },
)
POWER = Number(
    name="p",
    title=N_("Minkowski power"),
    help=N_("Used by the Minkowski distance only: 1 gives Manhattan and 2 gives Euclidean."),
    default=3.0,
    low=1,
    high=20,
)
DISTANCE = (METRIC, POWER)

KEEP = Features(
    name="keep",
    title=N_("Always keep"),
    help=N_("Features that stay whatever their score. They count towards the number kept."),
    default=None,
)
NEIGHBOURS = Integer(
    name="k",
    title=N_("Neighbours"),
    help=N_("Rival similarity measures the distance to a class by this many of its nearest objects."),
    default=3,
    low=1,
    high=25,
)
MIN_FEATURES = Integer(
    name="min_features",
    title=N_("Fewest features"),
    help=N_("On few rows a search tends to stop too early. The maximum prevails if it is lower."),
    default=2,
    low=1,
    high=100,
)
MAX_FEATURES = Integer(
    name="max_features",
    title=N_("Most features"),
    help=N_("The search stops once it holds this many."),
    default=10,
    low=1,
    high=100,
)
SEARCH_ROWS = Integer(
    name="max_rows",
    title=N_("Rows to search on"),
    help=N_("A larger table is sampled. Twice the rows take four times as long."),
    default=1000,
    low=20,
    high=10_000,
)
STOLP_ROWS = replace(SEARCH_ROWS, title=N_("Rows to choose stolps from"), default=20_000, high=200_000)


def n_clusters(*, can_find: bool) -> Integer:
    return Integer(
        name="n_clusters",
        title=N_("Number of clusters"),
        symbol="k",
        help=N_("Leave empty to have it chosen from the data."),
        default=None if can_find else 3,  # For the bare estimator; an experiment chooses from the data.
        optional=True,
        low=2,
        high=1000,
    )


CLASS_WEIGHT = Choice(
    name="class_weight",
    title=N_("Class weighting"),
    help=N_("Balanced makes every class count the same, however few rows it has."),
    default=None,
    choices={"balanced": N_("Balanced")},
)
