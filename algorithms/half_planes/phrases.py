from algorithms.messages import phrase

PRODUCTS_OF_BEST = phrase(
    "half_plane_products_of_best",
    "Products were formed only among the features that are best by the interval criterion: "
    "{best} of {features}.",
)
SEARCHED_BEST = phrase(
    "half_plane_searched_best",
    "The search for a pair looked only at the features that are best by the interval criterion: "
    "{best} of {features}.",
)

FISHER = phrase("half_plane_fisher", "Fisher criterion")
INTERVAL = phrase("half_plane_interval", "Interval criterion")
ERRORS_AT_CUT = phrase("half_plane_errors_at_cut", "Training errors, best cut")
ERRORS_AT_MEAN = phrase("half_plane_errors_at_mean", "Training errors, cut at the mean")
ACCEPTABLE = phrase("half_plane_acceptable", "As accurate in training as all features")
