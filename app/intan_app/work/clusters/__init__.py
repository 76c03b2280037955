"""What only clustering experiments have: their charts, further work on them, and the labelled table."""

from intan_app.core.feature import Feature

FEATURE = Feature(__name__, api=["api"])
