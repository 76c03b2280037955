"""The default clusterer, those for mixed tables, and the standard ones."""

from intan.catalogue.common import n_clusters
from intan.catalogue.entry import Capability, Entry
from intan.catalogue.growth import Growth
from intan.catalogue.parameters import Choice, Integer, Number
from intan.data import MetaFeatures
from intan.messages import N_

GIVEN_COUNT = n_clusters(can_find=False)
OF_MIXED_TABLES: frozenset[Capability] = frozenset({"new_objects", "finds_k", "gaps", "categories"})


def starts(default: int) -> Integer:
    return Integer(
        name="n_init",
        title=N_("Starts"),
        help=N_("The best of so many random starts is kept. More are steadier and slower."),
        default=default,
        low=1,
        high=100,
    )


def _mixture_advice(meta: MetaFeatures) -> str | None:
    # A covariance needs many rows per feature, and collapses on the two values of an encoded category.
    suits = meta.features <= 30 and 10 * meta.features <= meta.rows <= 100_000 and not meta.categorical
    return N_("Allows stretched and overlapping clusters.") if suits else None


ENTRIES = (
    Entry(
        key="groups_or_segments",
        task="clustering",
        name=N_("Groups or segments"),
        estimator="intan.methods.cluster_count.auto:GroupsOrSegments",
        idea=N_(
            "Gives the groups between which the density really falls or, if there are none, a few segments."
        ),
        wins=N_("Ordinary tables, which mix numbers, counts, amounts and categories and have outliers."),
        loses=N_("Groups of a dozen or two rows, or about 1% of a large table, which it takes for outliers."),
        origin="own",
        citation="IntAn, on FRiS-Tax and latent classes",
        parameters=(n_clusters(can_find=True),),
        scaling="none",
        capabilities=OF_MIXED_TABLES,
        advice=lambda meta: (
            N_("Finds only the groups that are really there, and names outliers.")
            if meta.rows * meta.features <= 5_000_000 and meta.rows <= 200_000
            else None
        ),
        cost=Growth(1, 7, rows=0.3, columns=0.1),
    ),
    Entry(
        key="latent_classes",
        task="clustering",
        name=N_("Latent classes"),
        estimator="intan.methods.clustering.latent:LatentClasses",
        idea=N_("Looks for classes within which one column says nothing about another."),
        wins=N_(
            "Numbers, counts and categories together. A category counts only if it goes with other columns."
        ),
        loses=N_("Curved clusters, and strongly correlated numbers, which it cuts into slices."),
        origin="reconstructed",
        citation="Lazarsfeld and Henry (1968)",
        parameters=(n_clusters(can_find=True), starts(5)),
        scaling="none",
        capabilities=OF_MIXED_TABLES,
        advice=lambda meta: N_("Weighs categories together with numbers.") if meta.categorical else None,
        cost=Growth(0.1, 6, rows=0.9, columns=0.0),
    ),
    Entry(
        key="kmeans",
        task="clustering",
        name=N_("k-means"),
        estimator="intan.methods.clustering.kmeans:KMeans",
        idea=N_("Gives each row to its nearest centre and moves each centre to its rows' mean, until still."),
        wins=N_("Round clusters of similar size."),
        loses=N_("Long, curved or very unequal clusters, and outliers."),
        origin="published",
        citation="Lloyd (1982); Arthur and Vassilvitskii (2007)",
        parameters=(GIVEN_COUNT, starts(10)),
        capabilities=frozenset({"new_objects"}),
        advice=lambda meta: N_("The simple yardstick that a cleverer method should beat."),
        cost=Growth(0.13, 0.15, rows=0.5, columns=0.4),
    ),
    Entry(
        key="gaussian_mixture",
        task="clustering",
        name=N_("Gaussian mixture"),
        estimator="intan.methods.clustering.adapted:GaussianMixture",
        idea=N_("Describes each cluster as a bell-shaped cloud with its own size, stretch and tilt."),
        wins=N_("Stretched or overlapping clusters, with many rows for each feature."),
        loses=N_("Curved clusters, categories, and more features than a cluster has rows."),
        origin="published",
        citation="Dempster, Laird and Rubin (1977); Schwarz (1978)",
        parameters=(
            n_clusters(can_find=True),
            Choice(
                name="covariance_type",
                title=N_("Cluster shape"),
                help=N_("Simpler shapes need fewer rows."),
                default="full",
                choices={
                    "full": N_("Any ellipsoid"),
                    "tied": N_("One ellipsoid for all"),
                    "diag": N_("Ellipsoids along the axes"),
                    "spherical": N_("Balls"),
                },
            ),
            Integer(
                name="max_clusters",
                title=N_("Most clusters to try"),
                help=N_("Used when the number of clusters is left empty."),
                default=40,
                low=2,
                high=1000,
            ),
            starts(3),
        ),
        capabilities=frozenset({"new_objects", "finds_k"}),
        max_features=1000,
        advice=_mixture_advice,
        cost=Growth(0.065, 0.91, rows=1.3, columns=0.0),
    ),
    Entry(
        key="minibatch_kmeans",
        task="clustering",
        name=N_("Mini-batch k-means"),
        estimator="intan.methods.clustering.kmeans:MiniBatchKMeans",
        idea=N_("Runs k-means on one small random batch of rows after another."),
        wins=N_("Millions of rows, when a slightly worse partition will do."),
        loses=N_("Small clusters, which the batches miss."),
        origin="published",
        citation="Sculley (2010)",
        parameters=(
            GIVEN_COUNT,
            Integer(
                name="batch_size",
                title=N_("Rows in a batch"),
                help=N_("Larger batches are steadier and slower."),
                default=1024,
                low=10,
                high=1_000_000,
            ),
            starts(5),
        ),
        capabilities=frozenset({"new_objects"}),
        cost=Growth(0.1, 0.11, rows=0.5, columns=0.4),
    ),
    Entry(
        key="bisecting_kmeans",
        task="clustering",
        name=N_("Bisecting k-means"),
        estimator="intan.methods.clustering.kmeans:BisectingKMeans",
        idea=N_("Keeps cutting the loosest cluster in two by k-means."),
        wins=N_("Many round clusters that nest in larger ones."),
        loses=N_("An early cut through a cluster is never mended."),
        origin="published",
        citation="Steinbach, Karypis and Kumar (2000)",
        parameters=(GIVEN_COUNT, starts(3)),
        capabilities=frozenset({"new_objects"}),
        cost=Growth(0.076, 0.12, rows=0.5, columns=0.4),
    ),
    Entry(
        key="agglomerative",
        task="clustering",
        name=N_("Agglomerative clustering"),
        estimator="intan.methods.clustering.adapted:Agglomerative",
        idea=N_(
            "Starts with one cluster per row and keeps joining the two closest, which draws a dendrogram."
        ),
        wins=N_("Small tables whose groups nest. Single linkage follows clean curves of any shape."),
        loses=N_("A join is never undone, and single linkage chains clusters together through noise."),
        origin="published",
        citation="Ward (1963); Lance and Williams (1967)",
        parameters=(
            GIVEN_COUNT,
            Choice(
                name="linkage",
                title=N_("Linkage"),
                help=N_("How the distance between two clusters is measured."),
                default="ward",
                choices={
                    "ward": N_("Ward: the rise in spread"),
                    "average": N_("Average: all pairs of rows"),
                    "complete": N_("Complete: the farthest pair"),
                    "single": N_("Single: the nearest pair"),
                },
            ),
        ),
        max_rows=10_000,
        cost=Growth(0.046, 0.37, rows=1.1, columns=0.1),
    ),
    Entry(
        key="genie",
        task="clustering",
        name=N_("Genie"),
        estimator="intan.methods.clustering.genie:Genie",
        idea=N_("Joins the closest clusters, but makes the smallest join first when sizes grow too unequal."),
        wins=N_("Clusters of any shape and of similar size, even amid noise."),
        loses=N_("Clusters of very different sizes."),
        origin="published",
        citation="Gagolewski, Bartoszuk and Cena (2016)",
        parameters=(
            GIVEN_COUNT,
            Number(
                name="gini_threshold",
                title=N_("Inequality allowed"),
                help=N_(
                    "The Gini index of the clusters' sizes. Lower makes them more equal; 1 is single linkage."
                ),
                default=0.3,
                low=0,
                high=1,
            ),
        ),
        max_rows=50_000,
        cost=Growth(0.01, 0.28, rows=0.6, columns=0.1),
    ),
    Entry(
        key="spectral",
        task="clustering",
        name=N_("Spectral clustering"),
        estimator="intan.methods.clustering.adapted:Spectral",
        idea=N_("Links each row to its neighbours and cuts the web where few links cross."),
        wins=N_("Rings, spirals and other curved clusters."),
        loses=N_("Noise that bridges clusters, and clusters of very different sizes."),
        origin="published",
        citation="Shi and Malik (2000)",
        parameters=(
            GIVEN_COUNT,
            Integer(
                name="n_neighbors",
                title=N_("Neighbours"),
                help=N_("How many of the nearest rows each row is linked to."),
                default=10,
                low=2,
                high=200,
            ),
        ),
        max_rows=10_000,  # With many features, factoring the graph fills most of an m × m table.
        cost=Growth(0.11, 0.73, rows=1.5, columns=0.2),
    ),
    Entry(
        key="hdbscan",
        task="clustering",
        name=N_("HDBSCAN"),
        estimator="intan.methods.clustering.adapted:HDBSCAN",
        idea=N_("Finds dense regions of any shape and marks the rows between them as noise."),
        wins=N_("Well separated clusters amid noise, when their number is unknown."),
        loses=N_("Clusters that touch, and many features."),
        origin="published",
        citation="Campello, Moulavi and Sander (2013)",
        parameters=(
            Integer(
                name="min_cluster_size",
                title=N_("Smallest cluster"),
                help=N_("Denser spots with fewer rows count as noise."),
                default=5,
                low=2,
                high=10000,
            ),
        ),
        capabilities=frozenset({"finds_k"}),
        min_rows=5,
        max_rows=50_000,
        cost=Growth(0.01, 0.14, rows=1.1, columns=0.0),
    ),
)
