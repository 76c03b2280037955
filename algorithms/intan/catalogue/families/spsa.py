"""Methods that learn by simultaneous perturbation (SPSA)."""

from intan.catalogue.common import n_clusters
from intan.catalogue.entry import Entry
from intan.catalogue.families.clustering import starts
from intan.catalogue.growth import Growth
from intan.catalogue.parameters import Choice, Integer, Number
from intan.messages import N_

NOISE = Choice(
    name="noise",
    title=N_("Measurement noise"),
    help=N_("Spoils the two measurements of each step, to show how little that matters. Empty adds none."),
    default=None,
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
        estimator="intan.methods.spsa.clustering:SPSAClustering",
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
        advice=lambda meta: (
            N_("Finds round clusters one row at a time, and resists noise.") if meta.features <= 100 else None
        ),
        cost=Growth(0.087, 0.22, rows=0.5, columns=0.8),
    ),
    Entry(
        key="spsa_covariance",
        task="clustering",
        name=N_("SPSA with covariance"),
        estimator="intan.methods.spsa.covariance:SPSACovariance",
        idea=N_("SPSA clustering in which each cluster also learns its own stretch and tilt."),
        wins=N_("Stretched clusters in a few features."),
        loses=N_("Curved clusters, and dozens of features with only hundreds of rows."),
        origin="published",
        citation="Boiarov and Granichin (2019); step sizes, ridge and choice of winner are IntAn's own",
        parameters=(n_clusters(can_find=False), starts(5)),
        capabilities=frozenset({"new_objects"}),
        max_features=100,
        cost=Growth(0.2, 0.25, rows=0.7, columns=1.0),
    ),
    Entry(
        key="spsa_centres",
        task="classification",
        name=N_("SPSA centres"),
        estimator="intan.methods.spsa.class_centres:SPSACentres",
        idea=N_("Learns one centre per class by SPSA, and answers by the nearest."),
        wins=N_("Each class is one round cloud, as with recordings of a word."),
        loses=N_("Classes of several clumps. It approaches the class means and does not improve on them."),
        origin="own",
        citation="IntAn, after Granichin and Izmakova (2005)",
        parameters=(
            Integer(
                name="n_passes",
                title=N_("Passes"),
                help=N_("How often each row is shown. Many features need many passes."),
                default=100,
                low=1,
                high=10_000,
            ),
        ),
        advice=lambda meta: (
            N_("Keeps one centre for each word, learnt by SPSA.") if meta.source == "recordings" else None
        ),
        cost=Growth(0.013, 0.006, rows=1.3, columns=1.0, classes=1.1),
    ),
)
