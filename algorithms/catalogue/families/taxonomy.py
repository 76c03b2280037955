"""Clustering of the Novosibirsk school."""

from algorithms.catalogue.common import n_clusters
from algorithms.catalogue.entry import Entry
from algorithms.catalogue.parameters import Choice, Integer, Number
from algorithms.messages import N_

MAX_CLUSTERS = Integer(
    name="max_clusters",
    title=N_("Most clusters"),
    help=N_("The largest number of clusters to consider when the method finds their number."),
    default=40,
    low=2,
    high=300,
)

ENTRIES = (
    Entry(
        key="fris_tax",
        task="clustering",
        name=N_("FRiS-Tax"),
        estimator="algorithms.taxonomy.fris_tax:FRiSTax",
        idea=N_("Covers the data with typical objects, the stolps, and joins those that no gap separates."),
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
                default=0.03,
                low=0,
                high=10,
            ),
            Choice(
                name="merge",
                title=N_("Merge test"),
                help=N_("How to decide that two cells are one cluster. The original test is more fragile."),
                default="density",
                choices={
                    "density": N_("Density along the border"),
                    "original": N_("Closest pair (original)"),
                },
            ),
        ),
        capabilities=frozenset({"new_objects", "finds_k"}),
        min_rows=8,
        advice=lambda shape: N_("Finds clusters of any shape, and their number."),
    ),
)
