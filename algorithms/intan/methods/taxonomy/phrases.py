from intan.messages import phrase

MEAN_SIMILARITY = phrase("taxonomy_mean_similarity", "Mean rival similarity (higher is better)")
