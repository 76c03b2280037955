"""Classic relatives of k-means that scikit-learn lacks."""

from intan.catalogue.common import n_clusters
from intan.catalogue.entry import Entry
from intan.catalogue.families.clustering import GIVEN_COUNT, starts
from intan.catalogue.growth import Growth
from intan.catalogue.parameters import Integer, Number
from intan.messages import N_

ENTRIES = (
    Entry(
        key="macqueen",
        task="clustering",
        name=N_("MacQueen's k-means"),
        estimator="intan.methods.clustering.kmeans:MacQueen",
        idea=N_("Moves one row at a time to its nearest centre, and updates both means at once."),
        wins=N_("Round clusters of similar size, in few passes."),
        loses=N_("Long, curved or very unequal clusters."),
        origin="reconstructed",
        citation="MacQueen (1967)",
        parameters=(GIVEN_COUNT, starts(10)),
        capabilities=frozenset({"new_objects"}),
        cost=Growth(0.023, 0.25, rows=0.5, columns=0.2),
    ),
    Entry(
        key="hartigan_wong",
        task="clustering",
        name=N_("Hartigan–Wong k-means"),
        estimator="intan.methods.clustering.kmeans:HartiganWong",
        idea=N_("Moves a row whenever that makes the clusters tighter, counting the shift of both means."),
        wins=N_("Small round clusters or many features, where plain k-means stops too early."),
        loses=N_("Long, curved or very unequal clusters."),
        origin="reconstructed",
        citation="Hartigan and Wong (1979)",
        parameters=(GIVEN_COUNT, starts(10)),
        capabilities=frozenset({"new_objects"}),
        cost=Growth(0.017, 0.28, rows=0.5, columns=0.3),
    ),
    Entry(
        key="global_kmeans",
        task="clustering",
        name=N_("Global k-means"),
        estimator="intan.methods.clustering.kmeans:GlobalKMeans",
        idea=N_("Adds centres one at a time, trying many rows as the place for each."),
        wins=N_("Many round clusters, where random starts miss some."),
        loses=N_("Large tables: it runs k-means a hundred times for each cluster."),
        origin="reconstructed",
        citation="Likas, Vlassis and Verbeek (2003)",
        parameters=(
            GIVEN_COUNT,
            Integer(
                name="n_candidates",
                title=N_("Places to try"),
                help=N_("How many random rows are tried for each new centre."),
                default=100,
                low=1,
                high=10000,
            ),
        ),
        capabilities=frozenset({"new_objects"}),
        max_rows=50_000,
        cost=Growth(0.49, 0.98, rows=0.5, columns=0.0),
    ),
    Entry(
        key="isodata",
        task="clustering",
        name=N_("ISODATA"),
        estimator="intan.methods.clustering.isodata:Isodata",
        idea=N_(
            "Runs k-means, and between runs dissolves small clusters, splits wide ones and merges close ones."
        ),
        wins=N_("Round clusters whose width you know better than their number."),
        loses=N_("Long or curved clusters, and clusters of very different widths."),
        origin="reconstructed",
        citation="Ball and Hall (1965)",
        parameters=(
            n_clusters(can_find=True),
            Integer(
                name="min_size",
                title=N_("Smallest cluster"),
                help=N_("Clusters with fewer rows are dissolved."),
                default=5,
                low=1,
                high=100000,
            ),
            Number(
                name="max_deviation",
                title=N_("Widest cluster"),
                help=N_(
                    "In typical deviations of a feature; empty takes it from the table. Unused if k is given."
                ),
                default=None,
                low=0.001,
                high=100,
            ),
            Number(
                name="min_distance",
                title=N_("Closest centres"),
                help=N_(
                    "In typical deviations of a feature; empty takes it from the table. Unused if k is given."
                ),
                default=None,
                low=0,
                high=100,
            ),
        ),
        capabilities=frozenset({"new_objects", "finds_k"}),
        revision=2,
        first_defaults={"max_deviation": 0.8, "min_distance": 0.8},
        cost=Growth(0.01, 0.93, rows=0.6, columns=0.1),
    ),
    Entry(
        key="leader",
        task="clustering",
        name=N_("Leader"),
        estimator="intan.methods.clustering.leader:Leader",
        idea=N_("Reads the rows once; a row out of reach of every leader becomes a leader itself."),
        wins=N_("A first quick look at a very large table with well separated clusters."),
        loses=N_("The answer depends on the order of the rows and on the reach."),
        origin="reconstructed",
        citation="Hartigan (1975)",
        parameters=(
            n_clusters(can_find=True),
            Number(
                name="reach",
                title=N_("Reach"),
                help=N_("In radii of the table; empty takes it from the table. Unused if k is given."),
                default=None,
                low=0.001,
                high=100,
            ),
        ),
        capabilities=frozenset({"new_objects", "finds_k"}),
        revision=2,
        first_defaults={"reach": 1.0},
        cost=Growth(0.01, 0.83, rows=0.7, columns=0.2),
    ),
    Entry(
        key="fuzzy_cmeans",
        task="clustering",
        name=N_("Fuzzy c-means"),
        estimator="intan.methods.clustering.fuzzy:FuzzyCMeans",
        idea=N_("Lets each row belong in part to every cluster, and most to the nearest."),
        wins=N_("Overlapping round clusters, when you want to see which rows lie between them."),
        loses=N_("Long, curved or very unequal clusters."),
        origin="reconstructed",
        citation="Bezdek (1981)",
        parameters=(
            GIVEN_COUNT,
            Number(
                name="fuzziness",
                title=N_("Fuzziness"),
                help=N_(
                    "Near 1 it is k-means; larger shares rows more evenly. Empty is 2, less if centres merge."
                ),
                default=None,
                low=1.05,
                high=10,
            ),
            starts(3),
        ),
        capabilities=frozenset({"new_objects"}),
        revision=2,
        first_defaults={"fuzziness": 2.0},
        cost=Growth(0.1, 0.35, rows=0.6, columns=0.0),
    ),
    Entry(
        key="adaptive_mahalanobis",
        task="clustering",
        name=N_("Adaptive Mahalanobis k-means"),
        estimator="intan.methods.clustering.kmeans:AdaptiveMahalanobis",
        idea=N_("Runs k-means, and measures distance by the shape that its own clusters share."),
        wins=N_("Clusters all stretched the same way, as with correlated features."),
        loses=N_("Clusters of different shapes, categories, and few rows for each feature."),
        origin="reconstructed",
        citation="After Friedman and Rubin (1967)",
        parameters=(GIVEN_COUNT, starts(10)),
        capabilities=frozenset({"new_objects"}),
        max_features=500,
        cost=Growth(0.23, 1.1, rows=0.9, columns=0.3),
    ),
)
