"""Uploaded tables and their versions."""

from intan_app.core.feature import Feature

FEATURE = Feature(
    __name__,
    tables=["models"],
    api=["api"],
    pages=["pages"],
    commands=["commands"],
    jobs=["service:READ"],
    drop_leftovers=["service:drop_leftovers"],
)
