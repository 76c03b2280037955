"""Clustering of the Novosibirsk school."""

from functools import partial

from intan.catalogue.common import n_clusters
from intan.catalogue.entry import Capability, Entry
from intan.catalogue.growth import Growth
from intan.catalogue.parameters import Choice, Integer, Number, Switch
from intan.messages import N_

MAX_CLUSTERS = Integer(
    name="max_clusters",
    title=N_("Most clusters"),
    help=N_("The largest number of clusters to consider when the method finds their number."),
    default=40,
    low=2,
    high=300,
)
BALL_PARAMETERS = (
    n_clusters(can_find=False),
    Number(
        name="radius",
        title=N_("Radius"),
        help=N_(
            "In scaled units. If set, it decides the number of clusters; empty searches for that number."
        ),
        default=None,
        low=0.001,
        high=1e9,
    ),
)
SUBSPACE_PARAMETERS = (
    n_clusters(can_find=True),
    Integer(
        name="max_features",
        title=N_("Most features"),
        help=N_("How many features one division into clusters may look at."),
        default=3,
        low=1,
        high=20,
    ),
    Switch(
        name="screen",
        title=N_("Drop unrelated features"),
        help=N_("Ignores features that correlate with no other."),
        default=True,
    ),
    Switch(
        name="keep_bimodal",
        title=N_("Keep features with two peaks"),
        help=N_("Such a feature may hold the groups alone, so it stays even if it is unrelated."),
        default=True,
    ),
)
FINDS_AND_ASSIGNS: frozenset[Capability] = frozenset({"new_objects", "finds_k"})

subspace_entry = partial(
    Entry,
    task="clustering",
    citation="Borisova, thesis (about 2008)",
    parameters=SUBSPACE_PARAMETERS,
    capabilities=FINDS_AND_ASSIGNS,
    max_features=5000,
    revision=2,
    first_defaults={"keep_bimodal": False},
)

ENTRIES = (
    Entry(
        key="fris_tax",
        task="clustering",
        name=N_("FRiS-Tax"),
        estimator="intan.methods.taxonomy.fris_tax:FRiSTax",
        idea=N_("Covers the data with typical objects, the stolps, and joins those that no valley parts."),
        wins=N_("Clusters of any shape and density, when their number is unknown or the table is large."),
        loses=N_("Clusters that overlap with no fall in density between them, and very small ones."),
        origin="reconstructed",
        citation="Borisova and Zagoruiko (2007); the default merge test and the choice of k are IntAn's own",
        parameters=(
            n_clusters(can_find=True),
            MAX_CLUSTERS,
            Number(
                name="detail",
                title=N_("Detail"),
                help=N_("Larger values find more clusters. Not used when their number is given."),
                default=5.5,
                low=0,
                high=50,
            ),
            Choice(
                name="merge",
                title=N_("Merge test"),
                help=N_("How to decide that two cells are one cluster. The original test is more fragile."),
                default="density",
                choices={
                    "density": N_("Density along the border"),
                    "links": N_("Links alone (quicker)"),
                    "original": N_("Closest pair (original)"),
                },
            ),
        ),
        capabilities=FINDS_AND_ASSIGNS,
        min_rows=8,
        advice=lambda meta: N_("Finds clusters of any shape, and their number."),
        revision=2,
        first_defaults={"merge": "links", "detail": 5.8},
        cost=Growth(0.1, 4.2, rows=0.5, columns=0.15),
    ),
    Entry(
        key="fris_cluster",
        task="clustering",
        name=N_("FRiS-Cluster"),
        estimator="intan.methods.taxonomy.fris_cluster:FRiSCluster",
        idea=N_("Chooses the objects to which the others are most similar; each makes one cluster."),
        wins=N_("Round clusters, when you want a real object to stand for each."),
        loses=N_("Long or bent clusters, which it cuts into pieces."),
        origin="reconstructed",
        citation="Borisova and Zagoruiko (2007)",
        parameters=(n_clusters(can_find=True), MAX_CLUSTERS),
        capabilities=FINDS_AND_ASSIGNS,
        cost=Growth(0.061, 0.12, rows=0.9, columns=0.6),
    ),
    Entry(
        key="forel",
        task="clustering",
        name=N_("FOREL"),
        estimator="intan.methods.taxonomy.forel:Forel",
        idea=N_("Rolls a ball to where objects are dense, takes them away as a cluster, and repeats."),
        wins=N_("Round clusters of one known size, and setting stray objects apart."),
        loses=N_("Clusters of unlike size or shape. It leaves crumbs, and may miss the number asked for."),
        origin="published",
        citation="Zagoruiko",
        parameters=BALL_PARAMETERS,
        scaling="minmax",
        capabilities=frozenset({"new_objects"}),
        cost=Growth(0.013, 0.23, rows=0.5, columns=0.4),
    ),
    Entry(
        key="skat",
        task="clustering",
        name=N_("SKAT"),
        estimator="intan.methods.taxonomy.forel:Skat",
        idea=N_("Runs FOREL, then joins each unstable cluster to the one that its ball rolls into."),
        wins=N_("Dense cores with thin fringes, where FOREL leaves crumbs."),
        loses=N_("Long or bent clusters and unlike densities. It may miss the number asked for."),
        origin="reconstructed",
        citation="Zagoruiko",
        parameters=BALL_PARAMETERS,
        scaling="minmax",
        capabilities=frozenset({"new_objects"}),
        cost=Growth(0.3, 0.8, rows=0.5, columns=0.0),
    ),
    subspace_entry(
        key="nat_class",
        name=N_("NatClass"),
        estimator="intan.methods.taxonomy.natural:NatClass",
        idea=N_("Looks for a few features whose k-means clusters predict all the other features."),
        wins=N_("Many related features, when you want groups that two or three of them define."),
        loses=N_("Unrelated features. It buys a short explanation rather than accuracy."),
        origin="published",
        cost=Growth(2, 4, rows=0.4, columns=0.1),
    ),
    subspace_entry(
        key="fris_sdx",
        name=N_("FRiS-SDX"),
        estimator="intan.methods.taxonomy.natural:FRiSSDX",
        idea=N_("Looks for a few features and a few typical objects that together describe the whole table."),
        wins=N_(
            "Many related features, when you want a real object and a few features to define each group."
        ),
        loses=N_("Unrelated features. It buys a short explanation rather than accuracy."),
        origin="published",
        cost=Growth(0.1, 3.6, rows=1.1, columns=0.1),
    ),
    subspace_entry(
        key="nat_class_tree",
        name=N_("NatClass tree"),
        estimator="intan.methods.taxonomy.natural_trees:NatClassTree",
        idea=N_("Splits the objects again and again by NatClass, each time by features of that split's own."),
        wins=N_("Groups within groups, where each level differs in other features."),
        loses=N_("Clusters of under ten objects. A wrong early split is never mended."),
        origin="reconstructed",
        min_rows=20,
        cost=Growth(1.5, 2.2, rows=0.4, columns=0.1),
    ),
    subspace_entry(
        key="fris_sdx_tree",
        name=N_("FRiS-SDX tree"),
        estimator="intan.methods.taxonomy.natural_trees:FRiSSDXTree",
        idea=N_("Splits the objects again and again by FRiS-SDX, each time by features of that split's own."),
        wins=N_("Groups within groups, when you want a real object to stand for each."),
        loses=N_("Clusters of under ten objects. A wrong early split is never mended."),
        origin="reconstructed",
        min_rows=20,
        cost=Growth(0.1, 1.5, rows=1.1, columns=0.1),
    ),
)
