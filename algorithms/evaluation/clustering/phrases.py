"""What is said about clusterings."""

from algorithms.messages import counted, phrase

ALL_ROWS_EQUAL = phrase(
    "clustering_all_rows_equal", "All rows have the same feature values, so there is nothing to group."
)

# Notices.
COUNT_CHOSEN = counted(
    "clustering_count_chosen",
    "No number of clusters was given and this method cannot find it. It was asked for {count} cluster, "
    "the number at which round clusters fit the data best (by silhouette).",
    "No number of clusters was given and this method cannot find it. It was asked for {count} clusters, "
    "the number at which round clusters fit the data best (by silhouette).",
)
CATEGORIES_SET_ASIDE = phrase(
    "clustering_categories_set_aside",
    "The clusters rest on the numbers alone, since a category would cut each of them into pieces. "
    "The profiles still show {names:q}.",
)
ONE_CLUSTER_FOUND = phrase("clustering_one_cluster_found", "The method found a single cluster.")
NOISE_FOUND = phrase("clustering_noise_found", "Rows set aside as noise: {noise} of {rows}.")

# Why a measure is undefined.
NEEDS_TWO_CLASSES = phrase("clustering_needs_two_classes", "Fewer than two classes are known.")
NEEDS_TWO_CLUSTERS = phrase("clustering_needs_two_clusters", "There are fewer than two clusters.")
NO_SPREAD = phrase("clustering_no_spread", "Within each cluster, all rows are equal.")
SUBSAMPLE_REFUSED = phrase("clustering_subsample_refused", "The method cannot cluster a subsample. {reason}")
SUBSAMPLE_UNSPLIT = phrase(
    "clustering_subsample_unsplit", "On subsamples the method finds fewer than two clusters."
)

# Verdicts.
NO_GROUPS = phrase(
    "clustering_no_groups",
    "No groups stand apart in this table: the gap test finds no clear gap between the rows, "
    "so the clusters may be slices of one cloud.",
)
NO_GAP_BETWEEN_CLASSES = phrase(
    "clustering_no_gap_between_classes",
    "Yet no groups stand apart: the gap test finds no clear gap between the rows, so the clusters touch.",
)
CLOSEST = counted(
    "clustering_closest",
    "{method} comes closest to the known classes, with {count} cluster and an ARI of {ari} "
    "(1 is a perfect match, 0 is chance).",
    "{method} comes closest to the known classes, with {count} clusters and an ARI of {ari} "
    "(1 is a perfect match, 0 is chance).",
)
MATCHES = counted(
    "clustering_matches",
    "{method} makes {count} cluster and matches the known classes with an ARI of {ari} "
    "(1 is a perfect match, 0 is chance).",
    "{method} makes {count} clusters and matches the known classes with an ARI of {ari} "
    "(1 is a perfect match, 0 is chance).",
)
EQUALLY_CLOSE = phrase(
    "clustering_equally_close",
    "{methods} come about equally close to the known classes, with an ARI of up to {ari} "
    "(1 is a perfect match, 0 is chance).",
)
RUNNER_UP = phrase("clustering_runner_up", "Next is {method}, with {ari}.")
CLASSES_MISSED = phrase(
    "clustering_classes_missed",
    "The clusters have little to do with the known classes: the best ARI is {ari} "
    "(1 is a perfect match, 0 is chance).",
)
FINDS = counted("clustering_finds", "{method} makes {count} cluster.", "{method} makes {count} clusters.")
ALL_AGREE = counted(
    "clustering_all_agree",
    "All the methods make nearly the same {count} cluster.",
    "All the methods make nearly the same {count} clusters.",
)
SOME_AGREE = counted(
    "clustering_some_agree",
    "{methods} make nearly the same {count} cluster; the rest divide the rows otherwise.",
    "{methods} make nearly the same {count} clusters; the rest divide the rows otherwise.",
)
DISAGREE = phrase(
    "clustering_disagree",
    "The methods divide the rows in different ways: the ARI between any two is at most {ari}.",
)
NOTHING_DIVIDED = phrase(
    "clustering_nothing_divided", "No method divides the rows into two or more clusters."
)
GAPS_FOUND = phrase("clustering_gaps_found", "By the gap test, the table holds separate groups.")
NO_WINNER = phrase(
    "clustering_no_winner",
    "Without known classes no method is named the best, because internal indices favour round clusters.",
)
