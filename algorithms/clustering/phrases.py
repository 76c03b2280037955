from algorithms.messages import counted, phrase

TOO_FEW_DISTINCT = counted(
    "clustering.too_few_distinct",
    "The table has only {count} distinct row, too few for {clusters} clusters. Choose features that vary.",
    "The table has only {count} distinct rows, too few for {clusters} clusters. Ask for fewer clusters.",
)
NEEDS_COUNT = phrase(
    "clustering.needs_count", "This method cannot find the number of clusters itself. Say how many to make."
)
BIC_TITLE = phrase("clustering.bic_title", "Fit against complexity: the lowest point wins")
BIC = phrase("clustering.bic", "Bayesian information criterion")
CLUSTERS = phrase("clustering.axis_clusters", "Number of clusters")
AT_SEARCH_LIMIT = phrase(
    "clustering.at_search_limit",
    "The best mixture was the largest tried, with {limit} clusters. There may be more: raise the limit.",
)
TOO_MANY_LEADERS = phrase(
    "clustering.too_many_leaders",
    "This reach makes more than {limit} clusters. Raise it, or give their number.",
)
GRAPH_IN_PIECES = phrase(
    "clustering.graph_in_pieces",
    "The graph of neighbours falls into {pieces} separate pieces, more than the {clusters} clusters asked "
    "for, so some were joined arbitrarily. Ask for more clusters or more neighbours.",
)
FEWER_ROWS_THAN_CLUSTER = phrase(
    "clustering.fewer_rows_than_cluster",
    "The smallest cluster is set to {size} rows, but the table has only {rows}. Lower it.",
)
ALL_NOISE = phrase(
    "clustering.all_noise", "No dense region stands apart from the rest, so every row was marked as noise."
)
