"""Runs put to use: fitted on all rows, they answer for new objects."""

from intan_app.core.feature import Feature

FEATURE = Feature(
    __name__,
    tables=["models"],
    api=["api"],
    pages=["pages"],
    jobs=["service:FIT", "service:PREDICT"],
    slots=["run_actions"],
)
