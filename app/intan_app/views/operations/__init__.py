"""Running a server: starting it, and knowing that it is well."""

from intan_app.core.feature import Feature

FEATURE = Feature(__name__, api=["api"], pages=["pages"], slots=["experiment_state", "nav"])
