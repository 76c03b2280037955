"""Parameters shared by the methods that search for features or stolps."""

from dataclasses import replace

from intan.catalogue.parameters import Features, Integer
from intan.messages import N_

KEEP = Features(
    name="keep",
    title=N_("Always keep"),
    help=N_("Features that stay whatever their score. They count towards the number kept."),
    default=None,
    optional=True,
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
