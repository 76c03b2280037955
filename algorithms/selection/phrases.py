from algorithms.messages import phrase

SEARCH_ON_SAMPLE = phrase(
    "search_on_sample",
    "Features were judged on a random sample of {limit} training rows. Raise “max_rows” to use more.",
)
NO_SEARCH_TO_TEST = phrase(
    "no_search_to_test", "This method does not choose one set of features, so there is no choice to test."
)
