"""A project's own algorithms, and results that were computed elsewhere."""

from intan_app.core.feature import Feature

FEATURE = Feature(
    __name__,
    tables=["models"],
    api=["api"],
    pages=["pages"],
    jobs=["service:CHECK", "service:TAKE_RESULTS"],
    slots=["experiment_more", "project_actions", "run_actions"],
)
