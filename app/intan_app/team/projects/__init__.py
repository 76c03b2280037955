"""Projects, and who may see or change what is in them."""

from intan_app.core.feature import Feature

FEATURE = Feature(
    __name__,
    tables=["models"],
    api=["api"],
    pages=["pages"],
    tidy=["service:tidy"],
    on_new_user=["service:create_personal"],
)
