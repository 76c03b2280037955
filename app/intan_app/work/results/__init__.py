"""The Experiment and Run pages, and the files to take away. The library decides what they hold."""

from intan_app.core.feature import Feature

FEATURE = Feature(__name__, api=["api", "exports"], pages=["pages"], slots=["experiment_actions"])
