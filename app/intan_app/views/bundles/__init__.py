"""An experiment as one file, for another server."""

from intan_app.core.feature import Feature

FEATURE = Feature(
    __name__,
    tables=["models"],
    api=["api"],
    pages=["pages"],
    jobs=["service:IMPORT"],
    slots=["exports", "project_more"],
    drop_leftovers=["service:drop_leftovers"],
)
