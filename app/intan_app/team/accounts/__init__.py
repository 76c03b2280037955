"""Users, signing in, and API tokens."""

from intan_app.core.feature import Feature

FEATURE = Feature(
    __name__,
    tables=["models"],
    api=["admin_api", "api"],
    pages=["pages"],
    tidy=["service:tidy"],
)
