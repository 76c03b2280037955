"""Further work on a finished experiment, asked for when wanted and spread over the workers."""

from intan_app.core.feature import Feature

FEATURE = Feature(__name__, tables=["models"], api=["api"], jobs=["service:PART"])
