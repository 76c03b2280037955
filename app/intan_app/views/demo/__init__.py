"""The project that a new server starts with."""

from intan_app.core.feature import Feature

FEATURE = Feature(__name__, jobs=["service:FILL"], on_new_user=["service:hand_over"])
