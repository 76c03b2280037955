"""An experiment to take away: a self-contained report, and its numbers as files."""

from intan_app.core.feature import Feature

FEATURE = Feature(__name__, api=["api"], slots=["experiment_actions"])
