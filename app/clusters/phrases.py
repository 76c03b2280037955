from algorithms.messages import phrase

NO_CLUSTERS = phrase(
    "clusters_none_to_export",
    "There are no clusters to export: no clustering run of this experiment is done.",
)
