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
ACCEPTABLE = phrase("half_plane_acceptable", "Acceptable")
FISHER_HELP = phrase(
    "half_plane_fisher_help",
    "The squared gap between the class means over the scatter within the classes. Higher is better. "
    "The density criterion ranks rules just as this does.",
)
INTERVAL_HELP = phrase(
    "half_plane_interval_help",
    "How well the best cut parts the classes. It is 1 when the cut makes no error.",
)
ERRORS_AT_CUT_HELP = phrase(
    "half_plane_errors_at_cut_help", "With the threshold where the interval criterion is largest."
)
ERRORS_AT_MEAN_HELP = phrase("half_plane_errors_at_mean_help", "With the threshold at the mean of all rows.")
ACCEPTABLE_HELP = phrase(
    "half_plane_acceptable_help", "Whether it makes no more training errors than the rule on all features."
)
