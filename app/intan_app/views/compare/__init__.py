"""Setting up a comparison: the Compare page, and `intan compare`."""

from intan_app.core.feature import Feature

FEATURE = Feature(__name__, api=["api"], pages=["pages"], commands=["commands"], slots=["experiment_actions"])
