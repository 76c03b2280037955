"""The classes that methods gave to the rows that had none, and their export."""

from intan_app.core.feature import Feature

FEATURE = Feature(__name__, api=["api"])
