"""Comparisons of methods on tables: plan, splits, runs, verdict."""

from intan_app.core.feature import Feature

FEATURE = Feature(
    __name__,
    tables=["models"],
    api=["api"],
    jobs=["service:SPLIT", "service:RUN", "service:SUM_UP"],
)
