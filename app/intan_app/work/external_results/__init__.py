"""Results that were computed elsewhere, joining an experiment as one more method."""

from intan_app.core.feature import Feature

FEATURE = Feature(
    __name__, api=["api"], pages=["pages"], jobs=["service:TAKE_RESULTS"], slots=["experiment_more"]
)
