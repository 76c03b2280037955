"""The choice of distance, for methods that measure through ``intan.methods.distances``."""

from intan.catalogue.parameters import Choice, Number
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
