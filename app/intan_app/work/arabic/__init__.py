"""Pages of printed Arabic, read into text."""

from intan_app.core.feature import Feature

FEATURE = Feature(
    __name__, tables=["models"], api=["api"], pages=["pages"], jobs=["service:READ"], slots=["project_tools"]
)
