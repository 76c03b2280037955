"""A project's own algorithms: their versions, and who may run them."""

from intan_app.core.feature import Feature

FEATURE = Feature(
    __name__,
    tables=["models"],
    api=["api"],
    pages=["pages"],
    jobs=["service:CHECK"],
    slots=["project_actions", "run_actions"],
)
