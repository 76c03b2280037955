"""Streams: rows that keep arriving, clustered batch by batch."""

from intan_app.core.feature import Feature

FEATURE = Feature(
    __name__, tables=["models"], api=["api"], pages=["pages"], jobs=["service:STEP"], slots=["project_tools"]
)
