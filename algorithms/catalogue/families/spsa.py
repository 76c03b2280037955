"""Methods that learn by simultaneous perturbation (SPSA)."""

from algorithms.catalogue.common import n_clusters
from algorithms.catalogue.entry import Entry
from algorithms.catalogue.families.clustering import starts
from algorithms.catalogue.parameters import Choice, Number
from algorithms.messages import N_

NOISE = Choice(
    name="noise",
    title=N_("Measurement noise"),
    help=N_("Spoils the two measurements of each step, to show how little that matters. Empty adds none."),
    default=None,
    optional=True,
    choices={"constant": N_("Constant"), "uniform": N_("Uniform"), "alternating": N_("Alternating")},
)
NOISE_LEVEL = Number(
    name="noise_level",
    title=N_("Noise level"),
    help=N_("The greatest noise, in mean squared distances from a row to its starting centre."),
    default=10.0,
    low=0,
    high=1000,
)

ENTRIES = (
    Entry(
        key="spsa",
        task="clustering",
        name=N_("SPSA clustering"),
        estimator="algorithms.spsa.clustering:SPSAClustering",
        idea=N_(
            "Nudges the nearest centre after each row, guided by two measurements in a random direction."
        ),
        wins=N_("Round clusters, when rows keep arriving or the loss can be measured only with noise."),
        loses=N_("Long or curved clusters, and hundreds of features, where it is far slower than k-means."),
        origin="published",
        citation="Granichin and Izmakova (2005); step sizes and starts are IntAn's own",
        parameters=(n_clusters(can_find=False), starts(5), NOISE, NOISE_LEVEL),
        capabilities=frozenset({"new_objects"}),
        max_features=500,
        advice=lambda shape: (
            N_("Finds round clusters one row at a time, and resists noise.")
            if shape.features <= 100
            else None
        ),
    ),
)
