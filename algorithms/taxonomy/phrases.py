from algorithms.messages import counted, phrase

TOO_FEW_DISTINCT = counted(
    "taxonomy_too_few_distinct",
    "The table has {count} distinct row, and this method needs at least {limit}. Add rows or features.",
    "The table has {count} distinct rows, and this method needs at least {limit}. Add rows or features.",
)
NEEDS_RADIUS = phrase("taxonomy_needs_radius", "Give either the number of clusters or the radius.")
NO_SUBSET = phrase(
    "taxonomy_no_subset",
    "So few features cannot tell this many clusters apart. Allow more features or ask for fewer clusters.",
)
NO_CLEAR_GAP = phrase(
    "taxonomy_no_clear_gap",
    "There is no clear gap between clusters: these may be slices of one cloud rather than real groups.",
)
SAMPLED = phrase(
    "taxonomy_sampled",
    "The clusters were found in a random sample of rows ({size}), and then every row was assigned. "
    "A very small cluster may have been missed.",
)
OTHER_COUNT = counted(
    "taxonomy_other_count",
    "The method could not make the number of clusters asked for, {asked}, and made {count} cluster.",
    "The method could not make the number of clusters asked for, {asked}, and made {count} clusters.",
)

CHOICE_OF_COUNT = phrase("taxonomy_choice_of_count", "How the number of clusters was chosen")
COUNT = phrase("taxonomy_count", "Number of clusters")
COST = phrase("taxonomy_cost", "Cost of the borders (lower is better)")
MEAN_SIMILARITY = phrase("taxonomy_mean_similarity", "Mean rival similarity (higher is better)")
CHOICE_OF_RADIUS = phrase("taxonomy_choice_of_radius", "How the radius was chosen")
RADIUS = phrase("taxonomy_radius", "Radius of the balls")
