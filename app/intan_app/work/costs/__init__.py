"""What features cost: reading an uploaded list of costs, and the analysis of what a budget buys."""

from intan_app.core.feature import Feature

FEATURE = Feature(
    __name__,
    tables=["models"],
    api=["api"],
    jobs=["service:READ"],
    slots=["compare_head", "experiment_sections"],
    drop_leftovers=["service:drop_leftovers"],
)
