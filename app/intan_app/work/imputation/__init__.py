"""What only comparisons of gap fillers have: the filled cells, those that look wrong, and their export."""

from intan_app.core.feature import Feature

FEATURE = Feature(__name__, api=["api"])
